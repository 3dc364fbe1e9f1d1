"""Static sets: how soon the set is found, and how soon it is proved smallest."""

import json
import sys

import unriddle
from unriddle.bench.measure import Row, Settings, run_python

_GAMES = "mastermind:4x6", "mastermind:8x2,reply=black", "coins:39"
_WARM_UP = "mastermind:3x5"
_SECONDS = 120


def run(settings: Settings) -> list[Row]:
    run_python(["-m", "unriddle.bench.static", _WARM_UP])  # or the compiler's memory would count as the search's
    results = (run_python(["-m", "unriddle.bench.static", game])[0] for game in settings.games or _GAMES)
    return [json.loads(output) | {"peak_mib": peak} for output, peak in results]


if __name__ == "__main__":
    unriddle.static(_WARM_UP)
    try:
        found = unriddle.static(sys.argv[1], time_limit=_SECONDS)
    except unriddle.UnriddleError as error:
        sys.exit(str(error))
    keys = "size", "lower_bound", "found_after", "seconds"
    print(json.dumps({"game": sys.argv[1], **{key: getattr(found, key) for key in keys}}))
