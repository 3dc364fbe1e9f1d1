"""One measurement: `python -m unriddle.bench.worker GAME THREADS` prints the value, nodes and seconds as JSON."""

import json
import sys

import unriddle

WARM_UP = "mastermind:3x4"

if __name__ == "__main__":
    game, threads = sys.argv[1], int(sys.argv[2])
    try:
        unriddle.solve(WARM_UP, threads=threads)
        solution = unriddle.solve(game, threads=threads)
    except unriddle.UnriddleError as error:
        sys.exit(str(error))
    print(json.dumps({"value": solution.total, "nodes": solution.nodes, "seconds": solution.seconds}))
