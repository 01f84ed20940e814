"""The settings that a drawing's figure depends on, apart from its points."""

from typing import Any, NamedTuple

from pages.playground.presets import PRESETS
from pages.state.model_parameters import ModelOptions, build_k_slider, build_model_settings
from pages.state.parameters import Choice, Seed, Setting, SettingValues


class PresetChoice(Choice):
    is_board_controlled = True  # Undo in the browser can restore a drawing on another preset


K = build_k_slider([*range(1, 16), 17, 19, 21, 25, 31, 41, 51], 5, marks=(1, 5, 15, 51))
PRESET = PresetChoice("board", "moons", "Start from", {name: preset.title for name, preset in PRESETS.items()})
SEED = Seed()
COMPARE = Choice("compare", "no", "Compare", {"no": "One setting", "yes": "Compare A and B"})
MODEL_A_SETTINGS = build_model_settings()
MODEL_B_SETTINGS = build_model_settings("_b")
MODEL_B_K = Choice("k_b", "15", "k", {"same": "As for A"} | {str(k): str(k) for k in K.values})
FIGURE_SETTINGS: list[Setting[Any]] = [PRESET, SEED, *MODEL_A_SETTINGS, COMPARE, MODEL_B_K, *MODEL_B_SETTINGS]
POINT_COUNT_PARAMETER = "drawn"  # it precedes the points in the URL, so that truncation can be detected


class ModelConfig(NamedTuple):
    options: ModelOptions
    fixed_k: int | None = None  # None to follow the slider


def list_model_configs(values: SettingValues) -> list[ModelConfig]:
    """Return the configuration of model A, and of model B if the two are being compared."""
    configs = [ModelConfig(ModelOptions(*(values[setting] for setting in MODEL_A_SETTINGS)))]
    if values[COMPARE] == "yes":
        fixed_k = None if values[MODEL_B_K] == "same" else int(values[MODEL_B_K])
        configs.append(ModelConfig(ModelOptions(*(values[setting] for setting in MODEL_B_SETTINGS)), fixed_k))
    return configs
