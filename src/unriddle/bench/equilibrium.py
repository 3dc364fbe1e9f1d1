"""The value of a game, to the point where its exact bounds meet."""

import json
import sys

import unriddle
from unriddle.bench.measure import Row, Settings, run_python

_WARM_UP = "mastermind:3x3"


def run(settings: Settings) -> list[Row]:
    run_python(["-m", "unriddle.bench.equilibrium", _WARM_UP])  # or the compiler's memory would count as the search's
    games = settings.games or ("mastermind:4x6",)
    results = (run_python(["-m", "unriddle.bench.equilibrium", game])[0] for game in games)
    return [json.loads(output) | {"peak_mib": peak} for output, peak in results]


if __name__ == "__main__":
    unriddle.equilibrium(_WARM_UP, cache=False)
    try:
        found = unriddle.equilibrium(sys.argv[1], cache=False)
    except unriddle.UnriddleError as error:
        sys.exit(str(error))
    value = None if found.value is None else str(found.value)
    print(json.dumps({"game": sys.argv[1], "value": value, "trees": len(found.mixture), "seconds": found.seconds}))
