"""Reads a run's code coverage as a user would, by names."""

import json


class Covered:
    def __init__(self, result):
        assert result.status == 0, result
        self.result = result
        self.code = json.loads((result.evidence / "code.json").read_text())
        self.lcov = (result.evidence / "lcov.info").read_text().splitlines()

    def _of(self, case):
        return next(reach for key, reach in self.code["cases"].items() if key.endswith(f"/{case}"))

    def functions(self, case):
        return [self.code["functions"][name] for name in self._of(case)["functions"]]

    def ran(self, case):
        return {function["name"] for function in self.functions(case)}

    def places(self, case):
        return {(function["file"], function["line"], function["name"]) for function in self.functions(case)}

    def gaps(self, case):
        return self._of(case)["gaps"]
