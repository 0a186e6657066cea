"""Finds the requirement IDs that a text names only to say that the case does not test them.

"No error is shown (X-1)" and "The box is not checked (X-1)" speak of the product, and claim their ID. So a denial
counts only if it can be about nothing but testing, or if its subject or object is the ID itself, or the case.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from e2eplan.plan.requirement_ids import IdFinder, split_criterion

_ID = "\ufffc"  # stands for each ID in a clause


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_NOT = r"(?:\bnot|n['’]t|\bcannot|\bnever|\bno longer|\bwithout|\bno need to|\bnothing)"
_ADVERBS = r"(?: (?:be|being|been|yet|to|here|directly|actually|currently|fully|really|going|meant|intended|try))*"
_NOT_IN_CHINESE = "(?:不|未|没有?|无需|无须|无法)(?:再|做|作|会|能|予|被|用|必|需要?|负责|进行|直接|单独|在此|在这里)*"
_THE_CASE = (
    r"\b(?:this|the) (?:test )?(?:case|test|plan|scenario)\b|\bhere\b"
    "|[本此该][条个]?(?:测试)?(?:用例|测试|案例)|本[条例]|这里|此处"
)
_OTHER_TESTS = r"(?:(?:unit|integration|component|contract|manual|other|another|separate|later|different|own)[ -])"
_CHINESE_OTHER_TESTS = "(?:单元测试|单测|集成测试|(?:其他|其它|别的|另外?一?[个条]?|后续|单独)的?(?:用例|测试))"

# These speak of testing, whatever else the clause says.
_NOT_TESTED = _any(
    rf"{_NOT}{_ADVERBS} (?:test(?:s|ed|ing|able)?|exercis(?:e|es|ed|ing)|assert(?:s|ed)?)\b(?!-| until| before)",
    r"(?<!\ban )(?<!\bthe )\buntested\b|\bno (?:tests?|coverage)\b|\bneither\b.{0,200}\btested\b|\bnon-goals?\b",
    rf"(?:{_NOT} (?:in|within)|\bout[ -]of|\boutside(?: of)?|\bbeyond)[ -](?:the |its |this \w+'s )?scope\b"
    r"(?! of (?!th(?:is|e) (?:test|case|plan)))",
    r"\b(?:tested|covered|verified|checked) (?:elsewhere|separately|manually|by hand|later)\b",
    rf"\b(?:tested|covered|verified|checked|handled|left|belongs?) (?:by|in|to|for) (?:an? |the |its )?"
    rf"{_OTHER_TESTS}+(?:test|case|plan|suite)",
    rf"{_NOT_IN_CHINESE}(?:测(?![量算绘速])|断言|考察|验收)|测不[到了]|[不未没].{{0,10}}(?:测试|用例|验收|覆盖)的?范围|不在范围",
    rf"(?:超出.{{0,6}}|测试|用例)范围之?外|超出.{{0,4}}(?:测试|用例)的?范围|另测|另行(?:测试|验证|覆盖)|[由见在给]{_CHINESE_OTHER_TESTS}",
)
# These may as well speak of the product.
_DENIAL = _any(
    rf"{_NOT}{_ADVERBS}"
    r"(?: (?:cover|check|verif|validat|includ|address|claim|prov|appl|part of|about|relat|concern)\w*)?\b",
    r"\b(?:except(?:ing)?|exclud\w+|other than|apart from|rather than|instead of|unlike|neither|nor|minus)\b",
    r"\b(?:skip(?:s|ped|ping)?|omit\w*|ignor\w+|deferred|postponed|left out|leaves out)\b",
    r"\b(?:uncovered|unverified|unchecked|n/a|todo|tbd)\b",
    rf"{_NOT_IN_CHINESE}(?:覆盖|验证|校验|检查|涉及|涵盖|包[含括]|含|对齐|对应|针对|适用|关注|考虑|是|属于)",
    "不在.{0,4}(?:验证|覆盖|检查)",
    "^\\s*除|除[了外]|排除|跳过|忽略|无关|而非|待补充?|暂缓|范围之?外",
)
# Where an ID is a word of the sentence, and not a note in brackets, these are about the ID.
_OF_THE_ID = _any(
    rf"(?:{_NOT}|\bno)\b[^:]{{0,24}}\b(?:test|cover|verif|assert|automat|implement|claim)",
    rf"{_ID} (?:\w+ ){{1,2}}(?:un(?:verified|covered|checked)|(?:tested|covered|verified) (?:by|in) (?!{_THE_CASE}))",
    rf"\bfor {_ID} see\b|{_ID} ?(?:留待|留给|另见|见|需?要?(?:人工|手工|手动))",
    r"[不未没][^:：]{0,12}(?:测试|覆盖|验证|断言|自动化|实现)",
    rf"{_ID} ?由(?! ?(?:{_THE_CASE})).{{1,60}}(?:覆盖|验证|测试)",
)
_WITHDRAWN = re.compile(r"~~[^~]+~~|<!--(?:(?!<!--).)*?-->", re.DOTALL)
_NEARBY = 200  # characters on each side of a denial that may say what it is about
# Words that add no subject or object of their own.
_FILLER = _any(
    _THE_CASE,
    r"\b(?:and|or|but|also|both|is|are|was|were|be|does?|did|will|wo|ca|has|have|it|we|this|that|which|these|they)\b",
    r"\b(?:the|an?|by|in|of|for|from|to|see|per|note|now|yet|still|all|either|deliberately|intentionally|explicitly)\b",
    r"\b(?:requirements?|criteri(?:on|a))\b|注意?|备注|说明|暂时?|目前|尚|需求|以下|参?见|[和与及或以之外的中内均都也则但并且它]",
    rf"[^\w{_ID}]|_",
)
_AFFIRMS = _any(
    r"\b(?:but|only|just|instead|covers|verifies|checks|tests|(?:is|are) (?:tested|covered))\b|[只仅但而]|对齐"
)
_CONTRAST = (
    r"(?=\b(?:but|whereas|while|though|although|except|excluding|other than|rather than|without)\b|但|而|[只仅])"
)
_CLAUSE_END = re.compile(
    rf"([。；;!?！？\n]|\.(?=\s|$)|[，,()（）\[\]【】]|——| [—–-] (?!AC)|{_CONTRAST})", re.IGNORECASE
)
_LONE_CRITERIA = re.compile(r"(?<![A-Za-z0-9-])AC[0-9]+(?: ?(?:\.\.|~|至|到|to|through|–|-) ?AC[0-9]+)?")
_SENTENCE_ENDS = tuple("。；;!?！？\n.")
_OPENING, _CLOSING = tuple("(（[【"), tuple(")）]】")


class _Clause(NamedTuple):
    words: str
    ids: list[str]
    aside: bool  # it is in brackets


def disclaimed(text: str, finder: IdFinder) -> list[str]:
    """The IDs as a plan writes them. A line that ends in a colon speaks of the lines of IDs below it too."""
    names = [name for withdrawn in _WITHDRAWN.findall(text) for name in finder.mentions(withdrawn)]
    heading = False
    for sentence in _sentences(text, finder):
        listed = heading and _rest(sentence[0].words).startswith(_ID)
        names += [name for clause in (sentence if listed else _denied(sentence)) for name in clause.ids]
        last = sentence[-1].words.rstrip()
        heading = listed or (_ID not in last and last.endswith((":", "：")) and _denies(last))
    return names


def _denied(sentence: list[_Clause]) -> Iterator[_Clause]:
    undecided: list[_Clause] = []  # IDs that wait for their verb, as in "A, B and C are not tested"
    previous: _Clause | None = None  # the last clause with IDs, if no other words came since
    running = running_aside = False  # a denial goes on, as in "does not test sorting (A), filters or B"
    for clause in sentence:
        running &= clause.aside or not running_aside
        rest = _rest(clause.words)
        if _denies(clause.words):
            trailing = not _rest(_DENIAL.sub("", _NOT_TESTED.sub("", clause.words))) and not clause.ids
            yield from [clause, *(undecided if rest.startswith(_ID) or trailing else ())]
            undecided = []
            if trailing and previous:  # "A (not tested here)"
                yield previous
            running, running_aside = not rest.startswith(_ID), clause.aside
        elif running := running and not _AFFIRMS.search(clause.words):
            yield clause
        if rest.strip(_ID):
            undecided = []
        else:
            undecided.append(clause)
        previous = clause if clause.ids else None


def _denies(words: str) -> bool:
    if _NOT_TESTED.search(words):
        return True
    if any(
        _ID in part and _OF_THE_ID.search(part) for part in re.split(r"\([^()]*\)|[:：]|对齐|\b(?:per|as)\b", words)
    ):
        return True
    for denial in _DENIAL.finditer(words):
        left, right = (
            words[max(0, denial.start() - _NEARBY) : denial.start()],
            words[denial.end() : denial.end() + _NEARBY],
        )
        before, after = _rest(left), _rest(right)
        if denial[0].lower() in ("not", "n't", "n’t", "never") and after.strip(_ID) and not after.startswith(_ID):
            continue  # it denies some other verb
        about_the_case = re.search(_THE_CASE, left, re.IGNORECASE) and not before.strip(_ID)
        names_it = re.match(rf" ?(?:for |to |of )?{_ID}", right)
        done_here = re.match(rf" (?:by |in )?(?:{_THE_CASE})", right, re.IGNORECASE)
        labels = not before and right.lstrip("* ").startswith((":", "："))
        if about_the_case or names_it or done_here or labels or not (before + after).strip(_ID):
            return True
    return False


def _rest(words: str) -> str:
    return _FILLER.sub("", words)


def _sentences(text: str, finder: IdFinder) -> Iterator[list[_Clause]]:
    sentence: list[_Clause] = []
    depth, owner = 0, ""
    pieces = _CLAUSE_END.split(text.replace(_ID, " ") + "\n")
    for words, end in zip(pieces[::2], pieces[1::2], strict=False):
        clause, owner = _clause(words, finder, owner, aside=depth > 0)
        if clause.aside and clause.ids and sentence and not _rest(clause.words).strip(_ID) and not sentence[-1].aside:
            # "Sorting (A) is not tested" is one clause, which the closing bracket does not end.
            clause = _Clause(f"{sentence[-1].words} ({clause.words})", sentence.pop().ids + clause.ids, aside=False)
        elif sentence and sentence[-1].words.endswith(")") and not clause.aside and _goes_on(clause.words, end):
            clause = _Clause(sentence[-1].words + clause.words, sentence.pop().ids + clause.ids, aside=False)
        sentence += [clause] if clause.words.strip() else []
        depth = 0 if end == "\n" else max(0, depth + (end in _OPENING) - (end in _CLOSING))
        if end in _SENTENCE_ENDS and sentence:
            yield sentence
            sentence = []


def _goes_on(words: str, end: str) -> bool:
    """Whether the words after "Sorting (A)" are its verb, or one more subject: "and filters (B)"."""
    subject = end in _OPENING and re.fullmatch(r" (?:and|or)(?: \w+){1,3} ?", words, re.IGNORECASE)
    return bool(subject or re.match(r" (?:is|are|was|were|will|has|have)", words, re.IGNORECASE))


def _clause(text: str, finder: IdFinder, owner: str, *, aside: bool) -> tuple[_Clause, str]:
    """`owner` is the last requirement that was named, to which a lone `AC2` belongs."""
    words, ids = "", []
    for between, written in finder.split(text):
        if owner:
            ids += [name for lone in _LONE_CRITERIA.findall(between) for name in finder.mentions(f"{owner}-{lone}")]
            between = _LONE_CRITERIA.sub(_ID, between)
        words += between + _ID * bool(written)
        if written:
            ids.append(written)
            owner = (split_criterion(re.split(r"/|\.\.", written)[0]) or (written,))[0]
    return _Clause(words, ids, aside), owner
