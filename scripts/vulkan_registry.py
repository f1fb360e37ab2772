"""vulkan_registry.py VK_XML: prints the rows of server/analyzers/vulkan/worker/registry.inc."""

import re
import sys
from collections.abc import Iterator
from xml.etree.ElementTree import Element, parse

CORE = {
    "VkPhysicalDeviceFeatures": "1.0",
    "VkPhysicalDeviceVulkan11Features": "1.2",
    "VkPhysicalDeviceVulkan12Features": "1.2",
    "VkPhysicalDeviceVulkan13Features": "1.3",
}
# The features that our own pipelines need, whatever the shader declares.
OWN_FEATURES = {
    "statistics": "pipelineExecutableInfo",
    "pipeline libraries": "graphicsPipelineLibrary",
    "robust access": "robustBufferAccess robustBufferAccess2",
    "stages": "meshShader taskShader accelerationStructure pipelineFragmentShadingRate primitiveFragmentShadingRate",
    "wave sizes": "subgroupSizeControl computeFullSubgroups",
    "fixed state": "dualSrcBlend independentBlend multiviewGeometryShader multiviewTessellationShader "
    "multiviewMeshShader",
    "default point size": "maintenance5",
    "stores": "vertexPipelineStoresAndAtomics fragmentStoresAndAtomics",
    "layouts": "scalarBlockLayout uniformBufferStandardLayout workgroupMemoryExplicitLayoutScalarBlockLayout "
    "maintenance4",
    "operations": "shaderSubgroupExtendedTypes shaderSubgroupClock shaderDeviceClock "
    "shaderZeroInitializeWorkgroupMemory "
    "shaderSubgroupUniformControlFlow shaderMaximalReconvergence vulkanMemoryModelAvailabilityVisibilityChains "
    "shaderBufferFloat32Atomics shaderSharedFloat32Atomics shaderImageFloat32Atomics shaderRelaxedExtendedInstruction",
}
# Older names of an extension, which compilers still write.
SAME_AS = {
    "SPV_EXT_physical_storage_buffer": "SPV_KHR_physical_storage_buffer",
    "SPV_NV_fragment_shader_barycentric": "SPV_KHR_fragment_shader_barycentric",
    "SPV_NV_compute_shader_derivatives": "SPV_KHR_compute_shader_derivatives",
}
# These cannot be on together with VK_KHR_fragment_shading_rate, so their extensions stand for them.
EXCLUSIVE = ["fragmentDensityMap", "shadingRateImage"]
# These add only hints, which a driver that lacks them passes over.
HINTS = [
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
    "SPV_KHR_no_integer_wrap_decoration",
    "SPV_KHR_relaxed_extended_instruction",
]


class Registry:
    def __init__(self, root: Element) -> None:
        self.extensions = {
            extension.attrib["name"]: extension
            for extension in root.iterfind("extensions/extension[@type='device']")
            if "vulkan" in extension.attrib["supported"].split(",")
        }
        structures = root.findall("types/type[@category='struct']")
        self.aliases = {found.attrib["name"]: found.get("alias", found.attrib["name"]) for found in structures}
        self.structures = {found.attrib["name"]: found for found in structures if "alias" not in found.attrib}
        self.values = {"VK_TRUE": 1}
        for owner in [*root.iterfind("enums"), *root.iterfind("feature"), *self.extensions.values()]:
            for enum in owner.iter("enum"):
                self.read_value(enum, owner)

    def read_value(self, enum: Element, owner: Element) -> None:
        name = enum.attrib["name"]
        if "bitpos" in enum.attrib:
            self.values[name] = 1 << int(enum.attrib["bitpos"])
        elif "offset" in enum.attrib:
            number = int(enum.get("extnumber") or owner.attrib["number"])
            self.values[name] = 1_000_000_000 + 1000 * (number - 1) + int(enum.attrib["offset"])
        elif enum.get("value", "").isdigit():
            self.values[name] = int(enum.attrib["value"])

    def flags_of(self, structure: str) -> list[str]:
        names = [member.findtext("name", "") for member in self.structures[structure].iterfind("member")]
        return [name for name in names if name not in ("sType", "pNext")]

    def type_of(self, structure: str) -> int:
        holder = "VkPhysicalDeviceFeatures2" if structure == "VkPhysicalDeviceFeatures" else structure
        return self.values[self.structures[holder].findall("member")[0].attrib["values"]]

    def extensions_with(self, structure: str) -> list[str]:
        return [
            name
            for name, extension in self.extensions.items()
            if any(self.aliases.get(found.attrib["name"]) == structure for found in extension.iter("type"))
        ]

    def structure_with(self, flag: str, named: str) -> str:
        """A device is made for Vulkan 1.3, so a feature goes in the core's structure up to that and no further."""
        of_extensions = [
            name
            for name, structure in self.structures.items()
            if "VkPhysicalDeviceFeatures2" in structure.get("structextends", "") and flag in self.flags_of(name)
            if self.extensions_with(name)
        ]
        of_extensions.sort(key=lambda name: (name != self.aliases.get(named), name.endswith("NV")))
        return next(name for name in [*CORE, *of_extensions] if flag in self.flags_of(name))

    def with_dependencies(self, names: list[str]) -> list[str]:
        """Without those that Vulkan 1.2 took in, since no older device is used."""
        found = [name for name in names if name in self.extensions]
        for name in found:
            needed = re.findall(r"VK_\w+", self.extensions[name].get("depends", ""))
            found.extend(other for other in needed if other in self.extensions and other not in found)
        taken_in = ("VK_VERSION_1_1", "VK_VERSION_1_2")
        return [name for name in dict.fromkeys(found) if self.extensions[name].get("promotedto") not in taken_in]

    def row(self, name: str, needs: list[str], *rest: object) -> str:
        needs = [re.sub(r"VK_VERSION_(\d)_(\d)", r"\1.\2", need) for need in needs]
        texts = [name, " ".join(needs), " ".join(self.with_dependencies(needs))]
        return "{" + ", ".join([*(f'"{text}"' for text in texts), *map(str, rest)]) + "},"

    def feature_row(self, name: str, flag: str, named_structure: str = "") -> str:
        structure = self.structure_with(flag, named_structure)
        needs = [CORE[structure]] if structure in CORE else self.extensions_with(structure)
        return self.row(name, needs, "feature", self.type_of(structure), self.flags_of(structure).index(flag))

    def enabler_row(self, name: str, enable: dict[str, str]) -> str:
        if enable.get("feature") in EXCLUSIVE:
            return self.row(name, enable["requires"].split(","))
        if "feature" in enable:
            return self.feature_row(name, enable["feature"], enable["struct"])
        if "property" in enable:
            structure = enable["property"]
            offset = f"offsetof({structure}, {enable['member']})"
            needs = enable["requires"].split(",")
            return self.row(
                name, needs, "property", self.type_of(structure), offset, self.values.get(enable["value"], 0)
            )
        return self.row(name, [enable.get("version") or enable["extension"]])


def rows_of(root: Element) -> Iterator[str]:
    registry = Registry(root)
    define = next(found for found in root.iterfind("types/type") if found.findtext("name") == "VK_HEADER_VERSION")
    version = "".join(define.itertext()).split()[-1]
    yield f"// Written by `./run registry` from the Vulkan registry, header version {version}."
    for name, flags in OWN_FEATURES.items():
        for flag in flags.split():
            yield registry.feature_row(name, flag)
    for name in HINTS:
        yield registry.row(name, ["1.0"])
    entries = {entry.attrib["name"]: entry for entry in root.iterfind("spirvextensions/*")}
    entries |= {entry.attrib["name"]: entry for entry in root.iterfind("spirvcapabilities/*")}
    entries |= {name: entries[other] for name, other in SAME_AS.items()}
    for name, entry in entries.items():
        yield from dict.fromkeys(registry.enabler_row(name, enable.attrib) for enable in entry)


if __name__ == "__main__":
    print("\n".join(rows_of(parse(sys.argv[1]).getroot())))
