#!/usr/bin/env python3
"""A stand-in for RGA 2.14 that keeps to its documented contract, faults included.

STAND_IN_FAULT picks a fault. STAND_IN_LOG names a file that gets a line as each compile starts and ends.
STAND_IN_GATHER makes compiles wait, once, until that many have started.
"""

import os
import re
import subprocess
import sys
import time

GPUS = {"gfx1100": "RDNA3", "gfx1201": "RDNA4"}
STAGES = ["vert", "tesc", "tese", "geom", "frag", "comp", "mesh", "task"]
FAULT = os.environ.get("STAND_IN_FAULT", "")
LOG = os.environ.get("STAND_IN_LOG", os.devnull)


def option(name):
    return sys.argv[sys.argv.index(name) + 1]


def append(path, text):
    with open(path, "a", newline="") as file:
        file.write(text)


def output(flag, gpu, stage, text):
    folder, name = os.path.split(option(flag))
    stem, extension = os.path.splitext(name)
    append(os.path.join(folder, f"{gpu}_{stem}_{stage}{extension}"), text)


def statistics(gpu, size):
    row = {"DEVICE": gpu, "SCRATCH_MEM": 0, "THREADS_PER_WORKGROUP": 0, "WAVEFRONT_SIZE": 0, "USED_LDS_BYTES": 0}
    row |= {"USED_SGPRs": 45, "SGPR_SPILLS": 0, "USED_VGPRs": 71, "VGPR_SPILLS": 0, "ISA_SIZE": size}
    if FAULT == "n/a":
        row["USED_SGPRs"] = "N/A"
    names = list(reversed(row)) if FAULT == "reordered" else list(row)
    text = ",".join(names) + "\n" + ",".join(str(row[name]) for name in names) + "\n"
    faulty = {
        "crlf": text.replace("\n", "\r\n\r\n"),
        "cut": text[: text.index(",71") + 2],
        "cut in the last cell": text[:-2],
        "unconverted": "Statistics:\n  resourceUsage.numUsedVgprs = 71\n",
    }
    return faulty.get(FAULT, text)


def gather():
    deadline = time.monotonic() + 60
    while "STAND_IN_GATHER" in os.environ and time.monotonic() < deadline:
        with open(LOG) as log:
            if log.read().count("start") >= int(os.environ["STAND_IN_GATHER"]):
                return
        time.sleep(0.01)


def compile_shader():
    gpu = option("-c")
    (stage,) = [stage for stage in STAGES if f"--{stage}" in sys.argv]
    assert option("-s") == "vk-spv-offline"
    assert all(re.fullmatch(r"[\w./-]+", argument, re.ASCII) for argument in sys.argv[1:]), "a shell would see this"
    assert os.environ["TMPDIR"] == os.environ["TEMP"] == os.environ["TMP"] == os.path.dirname(option("--log"))
    with open(option(f"--{stage}"), "rb") as file:
        module = file.read()
    assert module.startswith(b"\x03\x02\x23\x07")
    gather()
    if FAULT == "hang":
        child = subprocess.Popen(["env", "--ignore-signal=HUP", "sleep", "600"])
        append(LOG, f"grandchild {child.pid}\n")
        child.wait()
    while FAULT == "flood":
        print("x" * 65536)
    if FAULT == "compile error":
        print(f"Building for {gpu}... failed.\nError: the stand-in's reason")
    if FAULT == "compile error" or gpu not in GPUS:
        return
    print(f"Building for {gpu}... succeeded.")
    if FAULT != "no files":
        output("-a", gpu, stage, statistics(gpu, len(module)))
        output("--isa", gpu, stage, "_amdgpu_main:\n\tv_mov_b32 v0, 1.0\n\ts_endpgm\n")
        live = "Maximum # VGPR used  66, VGPRs allocated by HW:  72 (71 requested)\n\nArchitecture info:\n"
        live += f"  VGPRs total: 256\n  VGPR allocation granularity: {24 if FAULT == 'wave32' else 12}\n"
        output("--livereg", gpu, stage, live)


append(option("--log"), "log\n")
if "--version" in sys.argv:
    print("Radeon GPU Analyzer Version: 2.14.2.7")
elif "-l" in sys.argv:
    print("".join(f"{gpu} ({family})\n\tA product\n" for gpu, family in GPUS.items()))
else:
    append(LOG, f"start {os.getpid()} {os.environ['TMPDIR']}\n")
    compile_shader()
    append(LOG, f"end {os.getpid()}\n")
