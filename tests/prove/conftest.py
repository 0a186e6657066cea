import json

import pytest


@pytest.fixture
def mutate(project):
    """Runs `e2e prove --mutate --json`. The result also has `proof`, and `mutants` by their functions' names."""

    def run(*args, **options):
        evidence = project.root.parent / "evidence"
        flags = ("--mutate", "--json", "--workers", 2, "--evidence", evidence)
        result = project.e2e("prove", *flags, *args, evidence=evidence, **options)
        assert result.stdout, result
        result.proof = json.loads(result.stdout)
        result.mutants = {mutant["function"]: mutant for mutant in result.proof["mutants"]}
        result.outcomes = {name: mutant["outcome"] for name, mutant in result.mutants.items()}
        return result

    project.write("e2e.yaml", "{}")
    return run
