"""What the heading of a column says that it holds."""

import re
from collections.abc import Sequence
from enum import Enum

_NAME = (
    "name|title|label|pref label|preflabel|caption|term|heading|class|classes|category|categories|subject|subjects"
    "|nom|nombre|bezeichnung|klasse|classe|名称|类名|类目"
)
_CODE = "code|id|key|notation|number|no|identifier|uri|代码|编号|分类号"
_RANK = "class|category|subject|division|section|group|topic|field|discipline|domain|area|faculty|department|collection"


class Role(Enum):
    """Each is the pattern of its headings. The first that fits counts."""

    PARENT = rf"(parent|broader|super ?class)( (term|{_NAME}))?( ?({_CODE}|name))?|oberbegriff|padre|上级|父类"
    PATH = r"((full|class|category) ?)?(path|paths)|pfad|chemin|ruta|路径"
    CODE = rf"((class|category|subject) ?)?({_CODE})"
    LEVEL = (
        rf"(level|l|tier|ebene|niveau|nivel|{_RANK}) ?\d+( name)?|(top|first|second|third) level|[一二三四五]级.{{0,2}}"
    )
    NAME = rf"({_NAME})( name)?|child"
    RANK = rf"(main |top |(sub ?)*)({_RANK})"
    REMARK = r"description|(scope )?notes?|comments?|remarks?|definition|count|documents|level|depth"


def role(heading: str) -> Role | None:
    words = " ".join(re.findall(r"[^\W_]+", heading.casefold()))
    return next((each for each in Role if re.fullmatch(each.value, words)), None)


def is_header(cells: Sequence[str]) -> bool:
    """One known word among others may be a class called Title, so it takes two, or one that no class is called."""
    roles = [known for cell in cells if (known := role(cell))]
    return len(roles) > 1 or Role.PATH in roles or (Role.PARENT in roles and "parent" in map(str.casefold, cells))
