#!/usr/bin/env python3
"""A stand-in for the Mali Offline Compiler that keeps to its documented contract. STAND_IN_FAULT picks a fault."""

import json
import os
import sys

FAULT = os.environ.get("STAND_IN_FAULT", "")
PRODUCER = {"name": "malioc", "version": [8, 6, 0]}


def variant(name, registers, occupancy, spilled, cycles):
    properties = {"work_registers_used": registers, "uniform_registers_used": 10, "has_stack_spilling": spilled > 0}
    properties |= {"stack_spill_bytes": spilled} | ({} if FAULT == "old" else {"thread_occupancy": occupancy})
    properties |= {"stack_size": spilled + 64} if FAULT == "stack" else {}
    return {
        "name": name,
        "properties": [{"name": key, "value": value} for key, value in properties.items()],
        "performance": {
            "pipelines": ["arith_total", "load_store", "texture"],
            "total_cycles": {"cycle_count": cycles},
            "shortest_path_cycles": {"cycle_count": cycles},
            "longest_path_cycles": {"cycle_count": [None, None, None]},
        },
    }


if "--list" in sys.argv:
    print(json.dumps({"producer": PRODUCER, "cores": [{"core": "Mali-G78", "apis": ["Vulkan"]}]}))
    sys.exit(0)
assert {"--vulkan", "--spirv", "json"} <= set(sys.argv) and os.path.getsize(sys.argv[-1]) > 20
if sys.argv[sys.argv.index("-c") + 1] != "Mali-G78":
    print("ERROR: Unknown core name")
    sys.exit(2)
shader = {"hardware": {"pipelines": [{"name": "texture"}, {"name": "load_store"}]}}
if FAULT == "compile error":
    shader["errors"] = ["the stand-in's reason"]
elif "--vertex" in sys.argv:
    shader["variants"] = [variant("Position", 20, 100, 0, [0.5, 6, 0]), variant("Varying", 64, 50, 16, [2.25, 3, 0])]
else:
    shader["variants"] = [variant("Main", 32, 100, 0, [1.75, 1, None])]
report = json.dumps({"producer": PRODUCER, "shaders": [shader]})
print(report[:-40] if FAULT == "cut" else report)
sys.exit(1 if "errors" in shader else 0)
