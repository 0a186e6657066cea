"""Today's date as English and Chinese spell it. Each field gets a token, and the order and punctuation stay text.

A fixed date that happens to be today is taken for today.
"""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache

FIELD_TOKEN = re.compile(r"\{\{today\|(\w+)\}\}")

# Not from `calendar`, whose names follow the locale.
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DIGITS = "〇一二三四五六七八九"

# `<field>` stands for any of the field's forms.
_FORMS = {
    "weekday": ("weekday", "wkday"),
    "zh_weekday": ("zh_weekday",),
    "month": ("month", "mon"),
    "m": ("m", "mm"),
    "d": ("d", "dd"),
    "dth": ("dth",),
    **{name: (name,) for name in ("year", "zh_year", "zh_month", "zh_day")},
}
_DATES = (
    r"<month>\.? {1,2}(?:the )?(?:<dth>|<d>),? <year>",
    r"(?:<dth>|<d>)(?: of | |-)<month>\.?(?:,? |-)<year>",
    r"<year> ?年 ?<m> ?月 ?<d> ?[日号號]",
    r"(?:<zh_year>|<year>)年<zh_month>月<zh_day>[日号號]",
    r"<year>[/.-]<m>[/.-]<d>",
    r"<m>[/.-]<d>[/.-]<year>",
    r"<d>[/.-]<m>[/.-]<year>",
    r"\{\{today\}\}",
)
_WEEKDAY = r"(?:<weekday>|(?:星期|周|週|礼拜)<zh_weekday>)"
_SPELLINGS = (
    rf"(?:{_WEEKDAY}\.?[,，]? ?(?:the )?)?(?:{'|'.join(_DATES)})(?:[,，]? ?[(（]?{_WEEKDAY})?"
    # Agents say these in the description of their web search.
    r"|[Cc]urrent month is <month> <year>|[Cc]urrent year is <year>"
)
# On some days two forms look the same, as `May` and `26` do, so a recording cannot tell which one a program writes.
_ALIKE = {"mon": "month", "mm": "m", "dd": "d"}


def fields_of(day: date) -> dict[str, str]:
    month, weekday = MONTHS[day.month - 1], WEEKDAYS[day.weekday()]
    ending = "th" if day.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    return {
        "year": str(day.year),
        "month": month,
        "mon": month[:3],
        "m": str(day.month),
        "mm": f"{day.month:02}",
        "d": str(day.day),
        "dd": f"{day.day:02}",
        "dth": f"{day.day}{ending}",
        "weekday": weekday,
        "wkday": weekday[:3],
        "zh_year": "".join(_DIGITS[int(digit)] for digit in str(day.year)),
        "zh_month": _in_chinese(day.month),
        "zh_day": _in_chinese(day.day),
        "zh_weekday": "一二三四五六日"[day.weekday()],
    }


def _in_chinese(number: int) -> str:
    tens, ones = divmod(number, 10)
    return ("", "十", "二十", "三十")[tens] + (_DIGITS[ones] if ones else "")


def with_date_tokens(text: str, days: Iterable[date]) -> str:
    for day in days:
        pattern, signs = _spellings(day)
        if any(sign in text for sign in signs):
            text = pattern.sub(_tokens_for, text)
    return text


def alike(text: str) -> str:
    """The text with one token for the forms that cannot always be told apart."""
    return FIELD_TOKEN.sub(lambda token: "{{today|" + _ALIKE.get(token[1], token[1]) + "}}", text)


@cache
def _spellings(day: date) -> tuple[re.Pattern[str], tuple[str, ...]]:
    """The pattern, and texts of which each match holds one."""
    values = fields_of(day)
    also = {"mon": {"Sep": "Sept|"}, "wkday": {"Tue": "Tues|", "Thu": "Thurs|Thur|"}, "zh_weekday": {"日": "天|"}}

    def group(field: re.Match[str]) -> str:
        forms = "|".join(
            f"(?P<{form}_{field.start()}>{also.get(form, {}).get(values[form], '')}{values[form]})"
            for form in _FORMS[field[1]]
        )
        edge = "[A-Za-z]" if values[field[1]].isascii() and values[field[1]].isalpha() else "[0-9]"
        return f"(?:{forms})" if field[1].startswith("zh_") else f"(?<!{edge})(?:{forms})(?!{edge})"

    return re.compile(re.sub(r"<(\w+)>", group, _SPELLINGS)), (values["year"], values["zh_year"], "{{today}}")


def _tokens_for(match: re.Match[str]) -> str:
    found = sorted((match.span(name), name) for name, value in match.groupdict().items() if value)
    text, done = "", match.start()
    for (start, end), name in found:
        text += match.string[done:start] + "{{today|" + name.rpartition("_")[0] + "}}"
        done = end
    return text + match.string[done : match.end()]
