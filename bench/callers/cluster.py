"""Run `cluster.py GAME MOVES FOLDER WORKERS`: `solve_split` on a local cluster of processes.

It prints the value, and the peak memory of this process, which is the driver and the scheduler.
"""

import json
import resource
import sys

from distributed import Client, LocalCluster

from inarow import Game
from inarow.dask import solve_split


def main() -> None:
    game, moves, folder, workers = sys.argv[1:]
    with (
        LocalCluster(  # type: ignore[no-untyped-call]
            n_workers=int(workers),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,  # type: ignore[no-untyped-call]
    ):
        found = solve_split(client, Game(game, moves), proof=folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak_mib = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(json.dumps({"value": found.value, "peak_mib": peak_mib}))


if __name__ == "__main__":
    main()
