"""The words by which documents name their parts, in the languages that scholarship is mostly written in."""

import re


def _spaced(words: str) -> str:
    """A pattern for any of the words (separated by `|`), also when it is set l e t t e r s p a c e d."""
    return "|".join(r"\s?".join(word.replace(" ", "")) for word in words.split("|"))


def _label(words: str) -> re.Pattern[str]:
    """Matches such a word at the start of a text, with the punctuation after it."""
    return re.compile(rf"[\[【]?(?:{words})(?:[\]】]|(?!\w))[\s.:：—–|-]*", re.IGNORECASE)


def _heading(words: str) -> re.Pattern[str]:
    """Matches a whole heading, once its number is taken off."""
    return re.compile(rf"(?:{words})[\s.:：]*$", re.IGNORECASE)


ABSTRACT = _label(
    _spaced(
        "abstract|summary|executive summary|synopsis|résumé|resumen|resumo|zusammenfassung|kurzfassung|riassunto"
        "|sommario|samenvatting|streszczenie|abstrakt|abstrak|özet|аннотация|резюме|摘要|要旨|概要|초록|요약"
    )
)
KEYWORDS = _label(
    r"(?:additional |author )?key[ -]?words?(?: and phrases)?|index terms|mots[ -]cl[ée]f?s|pala[bv]ras[ -]c[lh]aves?"
    r"|schl(?:ag|üssel)w[oö]rter?|parole chiave|trefwoorden|słowa kluczowe|anahtar kelimeler|kata kunci"
    r"|ключевые слова|关键词|关键字|關鍵詞|キーワード|주제어|" + _spaced("keywords")
)
ABSTRACT_PART = _label(
    r"(?:background|introduction|context|importance|rationale|purposes?|objectives?|aims?|motivation|design|setting"
    r"|participants|patients|materials?|methods?|methodology|results?|(?:principal )?findings|discussion|conclusions?"
    r"|interpretation|significance|case (?:presentation|report)|trial registration|ethics|funding|availability)"
    r"(?:(?:/| and | & )\w+(?: findings)?)?"
)
CONTENTS = _heading(
    r"(?:table of |brief |short |detailed )?contents|list of (?:figures|tables|illustrations|algorithms|listings)"
    r"|inhalt(?:sverzeichnis)?|table des matières|sommaire|índice(?: general)?|indice|sumário|contenidos?"
    r"|inhoud(?:sopgave)?|spis treści|содержание|оглавление|目\s*[录次錄]|목차"
)
REFERENCES = _heading(
    r"(?:list of |selected |cited )?references?(?: cited| list| and notes)?|(?:selected )?bibliograph(?:y|ie)"
    r"|(?:literature|works) cited|cited literature|notes and references|literatur(?:verzeichnis|e|a)?"
    r"|r[ée]f[ée]r[eê]nc(?:es|ias)(?: bibliogr\w+)?|bibliograf[ií]a|literatura citada|referenties|kaynak(?:lar|ça)"
    r"|(?:список )?литератур[аы]|参\s*考\s*文\s*献|參考文獻|참고\s?문헌|" + _spaced("references")
)
OPENING = _heading(
    r"introduction|background|introducci[oó]n|introdução|introduzione|einleitung|einführung|inleiding|введение"
    r"|引\s*言|绪\s*论|はじめに|서론"
)
COMMON_HEADING = _heading(
    r"(?:materials?|patients|subjects) and methods?|methods?|methodology|results?(?: and discussions?)?|discussion"
    r"|conclusions?|related work|experiments?|preface|foreword|acknowledge?ments?|appendix|appendices|glossary|index"
    r"|conclusi[oó]n(?:es)?|conclus(?:ão|ões)|resultados|fazit|заключение|结\s*论|" + OPENING.pattern
)
CREDITS = _heading(
    r"(?:credit )?author(?:s|ship)?[’']?s? contributions?(?: statement)?|contributors|contribuição dos autores"
)
BACK_MATTER = re.compile(
    r"acknowledg|appendi|supplement|supporting information|funding|author|competing|conflicts? of|declaration"
    r"|disclosure|data availab|abbreviations|publisher.s note|index$|annex",
    re.IGNORECASE,
)

_FIGURE = r"fig(?:ure|ura|uur)?|scheme|abb(?:ildung)?|gráfico|rys(?:unek)?|рис(?:унок)?|图|図|圖|그림|" + _spaced(
    "figure"
)
_TABLE = r"tab(?:le|leau|la|ela|elle|ella|el)?|[cq]uadro|таблица|表|표|" + _spaced("table")
CAPTION = re.compile(
    rf"(?:supplementary |appendix |extended data )?(?:(?P<figure>{_FIGURE})|{_TABLE})"
    r"\.?\s*(?P<number>(?-i:(?:[A-Z][.-]?)?\d+(?:[.–-]\d+)*|[IVX]+\b))",
    re.IGNORECASE,
)
STATEMENT = re.compile(
    r"(?:theorem|lemma|proposition|corollary|definition|proof|remark|claim|assumption|conjecture|fact|observation"
    r"|algorithm|listing|input|output|require|ensure|note|source)s?\b(?! (?:and|for|on|in|[a-z]{4,}))"
    r"|(?:ex[ae]mple|exercise|problem|step|case|box|property|question|condition) \d",
    re.IGNORECASE,
)
"""What is set like a heading, but opens no section."""

ORGANISATION = re.compile(
    r"\b(?:univ(?:ers\w*|\.)|institu\w+|istituto|depart[ae]?ment\w*|dept|dipartimento|facul\w+|fakultät|school|college"
    r"|[ée]cole|escola|academy|laborato\w+|labs?|cent(?:er|re|ro)|hospital|clinic|division|research|sciences?"
    r"|engineering|technolog\w+|inc|ltd|llc|gmbh|corp(?:oration)?|company|foundation|society|ministry|council|museum"
    r"|polytech\w+|politecnico|hochschule|campus|street|avenue|road|usa|uk|университет|институт)\b|大学|学院|研究[所院]",
    re.IGNORECASE,
)
SMALL_PRINT = re.compile(
    r"©|\(c\) ?\d{4}|\b(?:copyright|all rights reserved|creative commons|open[- ]access article|licen[sc]ed under"
    r"|correspond(?:ence|ing author)|e-?mail|to cite|cite (?:this|as)|citation:|received:? \d|received:? \w+ \d"
    r"|permission to make)",
    re.IGNORECASE,
)
