"""Language tags, and which catalogues serve which."""

from pathlib import Path

ENGLISH = "en"
_SAME_LANGUAGE = {"zh-Hant": "zh-TW", "zh-Hant-TW": "zh-TW", "zh-Hans": "zh-CN"}
# gettext names a script after an `@`.
_SCRIPTS = {"latin": "Latn", "cyrillic": "Cyrl"}


def usual_tag(given: str) -> str | None:
    """The usual spelling of a tag, such as `zh-TW` for `zh_tw`. None if it is no language."""
    if given == ENGLISH:
        return given
    from babel import Locale, UnknownLocaleError
    from babel.core import parse_locale

    name, _, modifier = given.replace("_", "-").partition("@")
    try:
        language, territory, script, *_ = parse_locale(name, sep="-")
        tag = "-".join(filter(None, (language, script or _SCRIPTS.get(modifier), territory)))
        tag = _SAME_LANGUAGE.get(tag, tag)
        Locale.parse(tag, sep="-")
    except (ValueError, UnknownLocaleError):
        return None
    return tag


def reads_alike(one: str, other: str) -> bool:
    """In one language and one script, as `de` and `de-AT` are, and `zh` and `zh-TW` are not."""
    return one == other or _writing(one) == _writing(other)


def _writing(tag: str) -> tuple[str, str | None]:
    from babel.core import get_global, parse_locale

    language, territory, script, *_ = parse_locale(tag, sep="-")
    likely = get_global("likely_subtags")
    fuller = likely.get(f"{language}_{territory}") or likely.get(language, language)
    return language, script or parse_locale(fuller)[2]


def is_same(one: str, other: str) -> bool:
    """Equal, or a language and its home form, such as `de` and `de-DE`."""
    from babel import negotiate_locale

    short, long = sorted((each.replace("-", "_") for each in (one, other)), key=len)
    return negotiate_locale([short], [long]) is not None and reads_alike(one, other)


def catalogues_in(folder: Path, prefix: str = "") -> dict[Path, str | None]:
    """The files `prefix` + TAG + `.po`, each with its tag."""
    files = (each for each in sorted(folder.glob("*.[pP][oO]")) if each.stem.startswith(prefix))
    return {each: usual_tag(each.stem.removeprefix(prefix)) for each in files if each.is_file()}


def serving(tag: str, catalogues: dict[Path, str | None]) -> list[Path]:
    """Those for `tag`, the closest last: `de-AT` builds on `de`."""
    closeness = {
        path: (own == tag, len(own), path.stem.endswith(own))
        for path, own in catalogues.items()
        if own and reads_alike(own, tag) and (tag.startswith(f"{own}-") or is_same(own, tag))
    }
    return sorted(closeness, key=closeness.__getitem__)
