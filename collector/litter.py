"""The files that lie among documents and are none, which a load passes over in folders and archives alike."""

_HIDDEN = (".", "~$")
"""The second starts the name of an office program's lock file."""

_UNFINISHED_DOWNLOADS = (".crdownload", ".download", ".part", ".partial")
_OF_DESKTOPS = frozenset({"thumbs.db", "desktop.ini", "__macosx"})


def is_litter(name: str) -> bool:
    name = name.lower()
    return name.startswith(_HIDDEN) or name.endswith(_UNFINISHED_DOWNLOADS) or name in _OF_DESKTOPS
