"""The stated limits of size, in one place. docs/reference/limits.md explains them."""

import sys

MAX_PEGS = 64
MAX_TILES = 40
"""Positions of a reply in tiles: its pattern is a ternary number in 64 bits."""
MAX_COLOURS = 10_000
MAX_LISTED = 1 << 22
"""Secrets or guesses that a game will list."""
MAX_SCORED_PAIRS = 1 << 27
"""Of a guess and a secret, in a game whose replies are scored one at a time."""
MAX_STORED_PAIRS = 1 << 32
"""Of a guess and a secret, in a game from a function or a matrix."""
MAX_CARRIED_PAIRS = 1 << 25
"""Up to here, the strategies and certificates of such a game carry every reply."""
MAX_STORED_REPLIES = 1 << 20
MAX_SEARCHED = 65_535
"""Candidates in an exact search: cell sizes are counted in 16 bits."""
MAX_DEPTH = 500 if sys.platform == "emscripten" else 2_000  # a browser's stack is small, and its overflow is fatal
"""Guesses along one line of play."""
MAX_TOTAL_WEIGHT = 10**12
"""Keeps every weighted total far inside 64 bits."""
MAX_COST = 10**18
"""Of one question in a table."""
MAX_LIES = 7
"""Spare lies are counted in three bits."""
MAX_ULAM_NUMBER = 10**18
MAX_ULAM_LIES = 10
MAX_ULAM_POSITIONS = 300_000
"""In one strategy."""
MAX_FIBBLE_LETTERS = 8
"""Advice tallies all 3^n rows of tiles for every guess."""
MAX_BOARDS = 64
MAX_BOARD_COMBINATIONS = 50_000
"""Of one word for each board, in a strategy for several boards. Advice has no such limit."""
MAX_EQUATION = 8
MAX_PRIME_DIGITS = 7
MAX_LOADS = 400
"""Ways to load the balances of `coins`: each is an experiment of its own."""
MAX_FORMULA_PEGS = 3
MAX_BRANCHING = 1_024
"""Guesses that the first phase of a two-phase search tries in a position."""
MAX_GENERATED_DEPTH = 200
"""Guesses along one line of a search that generates its experiments."""
MAX_PARTITION_PAIRS = 1 << 32
"""Of a guess and a candidate, in one round of `classes` by partition."""
MAX_THREADS = 1_024
MAX_FILE_BYTES = 256 << 20
MAX_TABLE_CELLS = 1 << 25
MAX_MATRIX_BYTES = 16 << 20
MAX_MATRIX_CELLS = 1 << 22
"""Taxa times characters, in NEXUS and DELTA."""
MAX_SHEET_CELLS = 1 << 22
"""From A1 to the last row and column of a workbook's sheet that hold a value."""
MAX_SHEET_BYTES = 512 << 20
"""Of the XML of a sheet, unpacked."""
MAX_WORKBOOK_SECONDS = 60
MAX_KEY_POSITIONS = 200_000
"""In one strategy for a table."""
MAX_RISK_BRANCHES = 20_000
"""Of a key to a table with errors or chances. A better key that has more is cut short."""
MAX_RISK_ROWS = 20_000_000
"""The rows that fit each branch of such a key, summed."""
MAX_KEY_BRANCHES = 50_000
"""Replies in a key in Markdown or HTML."""
MAX_CHART_BRANCHES = 2_000
"""Replies in a flow chart in SVG."""
MAX_GAME_CHARACTERS = 4 << 20
"""Of a game in the language. The next five are for those games too."""
MAX_VARIABLES = 2_000
MAX_PARAMETERS = 256
MAX_OUTCOMES = 4_096
MAX_NESTING = 200
MAX_LISTED_EXPERIMENTS = 1 << 19
MAX_PROMPTED_REPLIES = 20_000
"""Of a game from Python, whose prompt lists the reply of every secret to every guess."""

MAX_REQUEST_BYTES = 16 << 20
"""This and the rest are the explorer's."""
MAX_RESPONSE_BYTES = 128 << 20
MAX_UPLOADS = 16
MAX_REQUEST_SECONDS = 120
"""Without compilation."""
MAX_REQUEST_MEMORY = 4 << 30
MAX_ADVICE_SECONDS = 60
MAX_EQUILIBRIUM_SECRETS = 5_040
MAX_EQUILIBRIUM_CLASSES = 100
MAX_SHOWN_ROWS = 200
MAX_REQUESTS = 32
"""In hand at once. `MAX_WORKERS` of them are worked on, and the others wait."""
MAX_WORKERS = 4
MAX_RUNNING_JOBS = 2
MAX_JOB_SECONDS = 24 * 3600
MAX_KEPT_JOBS = 32
MAX_KEPT_BYTES = 256 << 20
MAX_DRAWN_NODES = 100_000
MAX_DRAWN_SHARED_NODES = 10_000
"""Where each line of play through shared subtrees has to be spelled out."""
MAX_RANKED_SINGLY = 2_000
"""Guesses that `rank` values where each needs a search of its own."""

MAX_BROWSER_BYTES = 1 << 30
