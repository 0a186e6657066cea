"""The performer of each kind of trial."""

from e2eplan.trials.base import TrialPerformer
from e2eplan.trials.doubting import DoubtingStepByStep, DoubtingWithoutActions
from e2eplan.trials.records import TrialKind
from e2eplan.trials.step_by_step import WithoutTheApp
from e2eplan.trials.without_actions import FromTheRestart, WithoutTheSetup

PERFORMERS: dict[TrialKind, type[TrialPerformer]] = {
    "without-actions": DoubtingWithoutActions,
    "without-the-app": WithoutTheApp,
    "step-by-step": DoubtingStepByStep,
    "from-the-restart": FromTheRestart,
    "without-the-setup": WithoutTheSetup,
}
