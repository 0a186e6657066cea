"""Limits on input, each far above what real plans need."""

FILE_BYTES = 20 * 2**20
NESTING = 64
YAML_VALUES = 2_000_000  # counted with every alias expanded
MATRIX_CASES = 1_000
PLAN_CASES = 100_000  # with every matrix spelled out
ID_CHARACTERS = 1_000  # of a case from a matrix
FLOW_STEPS = 1_000_000  # with every flow that it uses written out
EACH_ITEMS = 10_000
EXPRESSION_CHARACTERS = 10_000
EXPRESSION_RESULT = 10_000_000  # characters or items in a value that an expression or a pick builds
EXPRESSION_SECONDS = 2.0
PATTERN_REPEATS = 100_000  # with nested counts multiplied
PATTERN_SECONDS = 1.0
COMPARISON_SECONDS = 2.0  # of work, beyond what is left of the step's time limit
MESSAGE_BYTES = 128 * 2**20  # one line of JSON-RPC, one command's output, one file read by a probe
WALK_SECONDS = 30.0  # a search through folders that no step's time limit covers
UNTRACKED_FILES = 50_000  # in a tree of source that is in no Git repository
TERMINAL_CELLS = 500  # across, and down
WATCHED_CHARACTERS = 20_000_000  # of the different screens that one watch keeps
APPS = 20  # in one plan
UNPACKED_BYTES = 256 * 2**20  # of a zip file or an Office document
ZIP_MEMBERS = 100_000
SHEET_CELLS = 5_000_000  # in a workbook
