"""A plugin that uses every name of the first release's API."""

import sys

from e2eplan.api import (
    Action,
    Blocked,
    Context,
    Data,
    Duration,
    Failure,
    Fixture,
    FixtureHost,
    FixtureSpec,
    Late,
    NotYet,
    PlanPath,
    Probe,
    Query,
    Spec,
    Text,
    fixture,
    step,
)


class Margin(Spec):
    left: int = 0
    capitals: bool = False


@step
class Stamp(Action):
    """Writes a file from a pattern."""

    stamp: Text
    pattern: PlanPath
    margin: Margin

    async def run(self, context: Context) -> None:
        text = " " * self.margin.left + self.pattern.read_text().strip()
        (context.workspace / self.stamp).write_text(text.upper() if self.margin.capitals else text)


@step
class Stamped(Probe):
    """Yields what a stamped file holds."""

    stamped: Text

    async def read(self, context: Context) -> str:
        if not (context.workspace / self.stamped).exists():
            raise NotYet(f"{self.stamped} is not stamped")
        return (context.workspace / self.stamped).read_text()


@step
class Weigh(Query):
    """Yields a value with its size."""

    weigh: Data
    settle: Duration = 0

    async def run(self, context: Context) -> dict:
        if self.weigh == "air":
            raise Failure("air has no weight")
        if self.weigh == "moon":
            raise Blocked("the scales are too small")
        return {"thing": self.weigh, "size": len(self.weigh), "settle": self.settle}


class OpenTill(Fixture):
    def __init__(self, host: FixtureHost, receipt: str) -> None:
        super().__init__(owner=host.name)
        self.host, self.receipts = host, [receipt]

    def view(self) -> dict:
        return {"receipts": self.receipts}

    async def stop(self, *, passed: bool) -> None:
        self.host.journal("closed", passed=passed)


@fixture
class Till(FixtureSpec):
    """A till that prints one receipt."""

    kind = "till"
    gives = ("owner",)
    late_names = ("number",)

    receipt: Late[Text]

    async def start(self, host: FixtureHost) -> Fixture:
        await host.spawn([sys.executable, "-c", "import time; time.sleep(600)"])
        host.journal("opened", case=host.case_id)
        host.log(b"ready\n")
        host.note("the till is open")
        host.changed()
        return OpenTill(host, self.receipt.resolve(host.scope.child(number=7)))
