"""Each file of cases/outcomes, cases/glsl and cases/hlsl gives what its first comment expects."""

import shutil

from support import CASES, ProjectTest, ToolTest, line_of

# The text at which the first error or warning stands, and what its message says.
MISTAKES = {
    "outcomes/entry_lacks_semantic.hlsl": ("fog", "fog"),
    "outcomes/macro_from_the_build.comp": ("ELEM_TYPE", "ELEM_TYPE.*-D"),
    "outcomes/missing_brace_vs.hlsl": ("{", "never closed"),
    "outcomes/misspelt_attribute.hlsl": ("numthread(", "numthread"),
    "outcomes/misspelt_type_vs.hlsl": ("Inn", "Inn"),
    "outcomes/name_read_as_message.hlsl": ("", "."),
    "outcomes/typo_beside_new_feature.hlsl": ("typo", "typo"),
    "glsl/missed_strict_vulkan.frag": ("", "."),
    "hlsl/message_internal_name.hlsl": ("SampleLvl", r"(?<!_)SampleLvl"),
    "hlsl/message_recursion.hlsl": ("g(", "'g'"),
    "hlsl/message_semicolon.hlsl": ("x=1", "';'"),
    "hlsl/message_stray_brace.hlsl": ("}", "'}'"),
    "hlsl/missed_constructor_too_long.hlsl": ("float3(", r"\b3\b.*\b4\b"),
}
# With no DXC these are refused. All other `wrong_` cases get the figures of their twins.
REFUSED = {
    "flat_initializer_unsized",
    "inout_rwtexture",
    "matrix_star",
    "semantic_barycentrics",
    "static_const_in_struct",
    "static_local_initializer",
    "twice_load",
    "twice_store4",
}


def cases(pattern):
    found = [path for path in sorted(CASES.glob(pattern)) if ".equiv" not in path.suffixes]
    assert found, pattern
    return found


class CasesTest(ProjectTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = str(self.temporary)  # No DXC.

    def of(self, path, *arguments, status=None):
        return self.results(self.copy_case(path), *arguments, status=status)

    def figures(self, path, *arguments):
        (result,) = self.of(path, *arguments)
        self.assertEqual(result["status"], "ok", result["diagnostics"])
        return result["metrics"]

    def test_mistakes_fail_and_are_named_at_their_place(self):
        for name, (place, message) in MISTAKES.items():
            with self.subTest(name):
                errors = [found for result in self.of(name, status=1) for found in result["diagnostics"]]
                self.assertRegex(errors[0]["message"], message)
                self.assertNotRegex(errors[0]["message"], "sg_adapted|__BI")
                line = (CASES / name).read_text().splitlines()[errors[0]["line"] - 1]
                self.assertIn(place, line.partition("//")[0])

    def test_valid_shaders_are_no_errors(self):
        for path in cases("*/false_*") + cases("*/crash_*") + cases("hlsl/needs_*"):
            with self.subTest(path.name):
                for result in self.of(path, status=0):
                    self.assertIn(result["status"], ("ok", "unsupported"))
                    if result["status"] == "unsupported" and path.suffix == ".hlsl":
                        self.assertIn("DXC", result["diagnostics"][-1]["message"])

    def test_what_drivers_accept_gets_figures(self):
        for path in cases("glsl/refused_*") + cases("hlsl/*own_select*") + cases("hlsl/*helper_as_entry*"):
            with self.subTest(path.name):
                self.assertGreater(self.figures(path)["instructions"], 0)

    def test_what_its_version_forbids_gets_a_warning(self):
        for path in cases("glsl/missed_es*") + cases("glsl/missed_version*"):
            with self.subTest(path.name):
                (result,) = self.of(path)
                self.assertRegex(result["diagnostics"][0]["message"], "not valid in GLSL|no version")

    def test_no_shader_is_compiled_as_another(self):
        for twin in sorted(CASES.glob("*/wrong_*.equiv.*")):
            path = twin.with_name(twin.name.replace(".equiv", ""))
            if path.stem == "wrong_signed_remainder":  # No other spelling gives quite the same code.
                self.assertEqual(self.figures(path), self.figures(f"hlsl/dxc/{path.stem}.spv"))
            elif path.stem.removeprefix("wrong_") not in REFUSED:
                with self.subTest(path.name):
                    self.assertEqual(self.figures(path), self.figures(twin))
        for name in REFUSED:
            with self.subTest(name):
                (result,) = self.of(f"hlsl/wrong_{name}.hlsl", status=0)
                self.assertEqual(result["status"], "unsupported")
                self.assertRegex(result["diagnostics"][0]["message"], "glslang cannot compile .*DXC")

    def test_dead_branches_decide_nothing(self):
        self.assertEqual(self.of("glsl/wrong_stage_from_dead_branch.glsl")[0]["stage"], "frag")
        off, on = (self.figures("glsl/wrong_define_taken_for_constant.frag", f"-DSHADOWS={value}") for value in (0, 1))
        self.assertGreater(on["instructions"], off["instructions"])

    def test_an_index_stays_non_uniform_through_a_mask(self):
        ours = self.figures("hlsl/wrong_nonuniform_masked.hlsl")
        self.assertEqual(ours["instructions"], self.figures("hlsl/dxc/wrong_nonuniform_masked.spv")["instructions"])

    def test_the_same_text_gives_the_same_figures_every_time(self):
        runs = [self.figures("hlsl/wrong_int_cast_to_matrix_skinning.hlsl", "--no-cache") for _ in range(20)]
        self.assertEqual(runs, runs[:1] * 20)


class RecordedDxcTest(ToolTest):
    """The stand-in replays what the real DXC made of each case."""

    def replay(self, path, status):
        self.environment["STAND_IN_RECORDING"] = str(CASES / "hlsl/dxc" / path.stem)
        return self.results(self.copy_case(path), status=status)

    def test_its_code_is_what_is_measured(self):
        for module in cases("hlsl/dxc/*.spv"):
            with self.subTest(module.stem):
                ours = self.replay(CASES / "hlsl" / f"{module.stem}.hlsl", 0)
                self.assertEqual({(found["status"], found["frontend"][:3]) for found in ours}, {("ok", "DXC")})
                shutil.copy(module, self.root / "recorded.spv")
                self.write("shadergauge.toml", "wave_size = 32" if "wavesize" in module.stem else "")
                theirs = self.results("recorded.spv")
                self.write("shadergauge.toml", "")
                self.assertEqual(*({found["entry"]: found["metrics"] for found in side} for side in (ours, theirs)))

    def test_its_errors_are_on_the_authors_lines(self):
        for name in ("message_internal_name", "message_semicolon", "missed_constructor_too_long"):
            path = CASES / f"hlsl/{name}.hlsl"
            error = self.replay(path, 1)[0]["diagnostics"][0]
            recorded = (CASES / f"hlsl/dxc/{name}.txt").read_text().splitlines()
            self.assertIn(error["message"], recorded[0])
            self.assertEqual((error["file"], error["line"]), (path.name, line_of(path.read_text(), recorded[1])))
