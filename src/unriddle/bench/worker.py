"""One measurement: `python -m unriddle.bench.worker GAME OPTIONS` prints value, nodes and seconds. Both are JSON."""

import json
import sys

import unriddle

WARM_UP = "mastermind:3x4"

if __name__ == "__main__":
    game, options = sys.argv[1], json.loads(sys.argv[2])
    try:
        unriddle.solve(WARM_UP, method=options.get("method", "exact"))
        solution = unriddle.solve(game, **options)
    except unriddle.UnriddleError as error:
        sys.exit(str(error))

    print(json.dumps({"value": solution.value, "nodes": solution.nodes, "seconds": solution.seconds}))
