import pytest

from e2eplan.trials.scripts import assigned_by, only_reads


@pytest.mark.parametrize(
    "source",
    [
        "1+1",
        "(a + b) * 2 >= 3 && c !== 'f(x) = 1'",
        "document.querySelector('h1').textContent.trim()",
        "[...document.querySelectorAll('li')].map((it) => it.id)",
        "JSON.parse(localStorage.getItem('a'))",
    ],
)
def test_these_only_read(source):
    assert only_reads(source)


@pytest.mark.parametrize(
    "source",
    [
        "document.querySelector('a').click()",
        "await window.api.getNotes()",
        "api.find('a')",
        "api['save']?.()",
        "items.map(remove)",
        "items.map((it) => it.remove())",
        "location.hash = '#a'",
        "localStorage.setItem('a', 1)",
        "store.count++",
        "delete store.a",
    ],
)
def test_these_may_drive_the_app(source):
    assert not only_reads(source)


def test_what_is_assigned_is_named_in_one_spelling():
    source = "window.a.b = 1; localStorage.setItem('c', 2)\nsessionStorage['d'] = 3; e == 4"
    assert assigned_by(source) == {"a.b", "localStorage.c", "sessionStorage.d"}
