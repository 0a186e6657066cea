"""The performer of each kind of trial."""

from e2eplan.trials.base import TrialPerformer
from e2eplan.trials.records import TrialKind
from e2eplan.trials.step_by_step import StepByStep, WithoutTheApp
from e2eplan.trials.without_actions import FromTheRestart, WithoutActions, WithoutTheSetup

PERFORMERS: dict[TrialKind, type[TrialPerformer]] = {
    "without-actions": WithoutActions,
    "without-the-app": WithoutTheApp,
    "step-by-step": StepByStep,
    "from-the-restart": FromTheRestart,
    "without-the-setup": WithoutTheSetup,
}
