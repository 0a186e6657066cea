"""`script`, with helpers as a Playwright suite has them."""

import pytest
from attempts import PASSES, check_rows
from harness import REPOSITORY, TESTS, case_text, commit, one_case

from e2eplan.base.javascript_code import loaded_by

APP = f"app: {{electron: {TESTS}/samples/habits}}\n"
FIXTURES = """
    import { test as base } from '@playwright/test';
    export const test = base.extend<{ who: string }>({ who: 'Ann' });
    export * from '@playwright/test';
"""
HELPERS = """
    import { test, expect, Page } from './fixtures';
    import { field } from '@parts/field';

    export async function enter(page: Page, text: string, times = 1) {
      return test.step('Enter it', async () => {
        await field(page).fill(text.repeat(times));
        await expect(field(page)).toHaveValue(text.repeat(times));
        return { held: await field(page).inputValue(), process: process.pid };
      });
    }
    export async function demand(page: Page, { text }: { text: string }) {
      console.log(`looking for ${text}`);
      await expect(field(page)).toHaveValue(text, { timeout: 100 });
    }
    export class Form {
      constructor(private page: Page) {}
      read() { return field(this.page).inputValue(); }
    }
    export const stuck = (page: Page) => page.getByTestId('nowhere').click();
    export async function late(page: Page) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
      await field(page).fill('late');
    }
    export const forgetful = (page: Page) => { page.getByTestId('nowhere').click(); };
    export const locator = (page: Page) => field(page);
    export const breaks = (page: Page) => page.evaluate(() => { setTimeout(() => { throw new Error('app broke'); }); });
    export const asks = (page: Page) => page.evaluate(() => confirm('Sure?'));
    export const exits = () => process.exit(7);
"""
FIELD = "export const field = (page: any) => page.getByTestId('name');"
ROWS = [
    ("{script: 'suite/helpers.ts:enter', with: a, save: first}, {value: name, equals: a}", PASSES),
    ("{script: 'suite/helpers.ts:enter', args: [b, 2], like: {held: bb, process: '${{ first.process }}'}}", PASSES),
    ("{script: 'suite/helpers.ts:Form.read', equals: c}", 'expected "c", got "bb"'),
    ("{script: 'suite/helpers.ts:demand', with: {text: c}}", 'Received: "bb"'),
    ("{script: 'suite/modules/esm.ts:read', equals: bb}", PASSES),
    ("{script: 'suite/helpers.ts:entr'}", "did you mean `enter`"),
    ("{script: 'suite/helpers.ts:forgetful'}", "is an `await` missing?"),
    ("{script: 'suite/helpers.ts:locator'}", PASSES),
    ("{script: 'suite/helpers.ts:locator', not: {equals: 1}}", "returned a Locator, which is no data"),
    ("{answer: confirm, with: true}, {script: 'suite/helpers.ts:asks', equals: true}", PASSES),
    ("{script: 'suite/helpers.ts:late', within: 700ms}", "did not finish within 700ms"),
    ("{value: name, equals: bb, stays: 600ms}, {script: 'suite/helpers.ts:Form.read'}", PASSES),
    ("{script: 'suite/helpers.ts:stuck', within: 1s}", "waiting for getByTestId('nowhere')"),
    ("{script: 'suite/helpers.ts:exits'}", "exited with code 7"),
]


@pytest.fixture
def suite(project):
    project.write("plans/suite/fixtures.ts", FIXTURES)
    project.write("plans/suite/helpers.ts", HELPERS)
    project.write("parts/field.ts", FIELD)
    project.write("tsconfig.json", '{"compilerOptions": {"paths": {"@parts/*": ["./parts/*"],}} // a comment\n}')
    project.write("plans/suite/modules/package.json", '{"type": "module"}')
    project.write("plans/suite/modules/name.ts", "export const name: string = 'name';")
    project.write(
        "plans/suite/modules/esm.ts",
        """
        import { test, Page } from '@playwright/test';
        import { name } from './name';
        export const read = (page: Page) => test.step('Read', () => page.getByTestId(name).inputValue());
        """,
    )
    (project.root / "node_modules").symlink_to(REPOSITORY / "fixtures/third-party/node_modules")
    return project


@pytest.mark.slow(seconds=12)
def test_helpers_run_as_they_are(suite):
    check_rows(suite, APP, ROWS)


@pytest.mark.slow(seconds=6)
def test_a_failure_is_at_the_scripts_line_and_keeps_its_secret(suite):
    demand = "{script: 'suite/helpers.ts:demand', with: {text: '${{ secrets.WORD }}'}}"
    cases = case_text("a", demand) + case_text("b", "{script: 'suite/helpers.ts:breaks'}", "{hidden: nowhere}")
    result = suite.run_plan(f"{APP}secrets: [WORD]\ncases:\n{cases}", env={"WORD": "s3cr3t-w0rd"})
    assert result.verdicts == {"a": "failed", "b": "failed"}, result
    assert "helpers.ts:13:" in result.output
    assert "app broke" in result.output
    assert "looking for" in (result.folder("a") / "logs/script.log").read_text()
    assert not [it for it in result.evidence.rglob("*") if it.is_file() and b"s3cr3t-w0rd" in it.read_bytes()]
    assert "s3cr3t-w0rd" not in result.output


@pytest.mark.long
def test_a_project_without_playwright_gets_ours(project):
    project.write("plans/plain.ts", "export const title = (page: { title(): string }) => page.title();")
    project.write("plans/needy.ts", "import { expect } from '@playwright/test';\nexport const check = () => expect;")
    rows = [
        ("{script: 'plain.ts:title', equals: Widgets}", PASSES),
        ("{script: 'needy.ts:check'}", "npm install -D @playwright/test"),
    ]
    check_rows(project, APP, rows)


@pytest.mark.fast
def test_lint_knows_a_missing_file(project):
    project.write("plans/plan.yaml", APP + one_case("{script: 'lost.ts:go'}", "{visible: name}"))
    result = project.e2e("lint", "plans")
    assert result.status
    assert "there is no file" in result.output


@pytest.mark.fast
def test_a_change_to_what_a_script_imports_selects_its_plan(suite):
    app = "app: {web: 'http://localhost:1'}\nwatches: [app/**]\n"
    suite.write("e2e.yaml", "plans: plans")
    suite.write("plans/uses.yaml", app + one_case("{script: 'suite/helpers.ts:enter'}", "{visible: name}"))
    suite.write("plans/other.yaml", app + one_case("{click: name}", "{visible: name}"))
    commit(suite.root)
    suite.write("plans/suite/fixtures.ts", f"{FIXTURES} // changed")
    listed = suite.e2e("list", "--changed", "HEAD").output
    assert "uses" in listed
    assert "other" not in listed
    assert suite.root / "parts/field.ts" in loaded_by(suite.root / "plans/suite/helpers.ts")
