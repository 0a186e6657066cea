"""Whether the items of a list are claims by themselves, or only together with the words that lead into them."""

import re

_ALL_OF_THESE = re.compile(
    r"(?:(?:all|each|both|of|the|these|following|must|should|holds?|be|is|are|true|met|check|verify|confirm|ensure|expect"
    r"|that|conditions|criteria|checks|claims|results|as|follows|then|and|also)\b\s*|[以如]下|下列|全部|所有|各项|条件|同时|[均都应须]|满足|成立)*"
    r"[:：.。]?",
    re.IGNORECASE,
)
_BEARS_ON_THE_LIST = re.compile(
    r"\b(?:these|those|following|follows|below|if|when|unless|either|otherwise|forbidden|fails?)\b|[以如]下|下列|如果|若|禁止",
    re.IGNORECASE,
)


def is_neutral(lead_in: str) -> bool:
    """It is nothing, or asks for all of the items, or is a finished claim that does not speak of them."""
    text = lead_in.strip("*_ ")
    is_finished = text.endswith((".", "。")) and len(text.split()) + len(re.findall(r"[^\x00-\x7f]", text)) > 1
    return bool(_ALL_OF_THESE.fullmatch(text[:200])) or (is_finished and not _BEARS_ON_THE_LIST.search(text))


def is_alternative(item: str) -> bool:
    return bool(re.match(r"(?i)[*_]*(?:(?:or|unless|otherwise)\b|或|否则|除非)", item))
