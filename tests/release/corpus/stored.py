"""What each stored replay holds, once opened. The argument is their folder."""

import json
import sys
from pathlib import Path

from engines import Play

for path in sorted(Path(sys.argv[1]).glob("*.json")):
    play = Play.load(path, manual_chance=True)
    print(path.stem, "stands at", play.phase, play.actor, play.winners, play.scores)
    print(path.stem, "has broken", sorted({each.check for each in play.violations}))
    saved = play.replay["plays"][0]["steps"]
    stored = json.loads(path.read_text(encoding="utf-8"))["plays"][0]
    steps = stored["steps"] + stored.get("loop", [])
    is_kept = [old.items() <= new.items() for old, new in zip(steps, saved, strict=False)]
    print(path.stem, "is saved again with", sum(is_kept), "of", len(steps), "steps")
    for name, value in play.view().items():
        print(path.stem, "has", name, json.dumps(value, sort_keys=True))
