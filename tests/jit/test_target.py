"""numba's settings choose the processor, and the width of vectors follows from that."""

import pytest

from fastchain.jit import target
from fastchain.jit.target import Target

LINUX = "x86_64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("settings", "cpu", "features", "bits"),
    [
        ({}, "znver4", "+avx2,+avx512bw", 512),
        ({"CPU_NAME": "generic"}, "generic", "", 256),
        ({"CPU_NAME": "znver3"}, "znver3", "", 256),
        ({"CPU_NAME": "znver4"}, "znver4", "", 512),
        ({"CPU_NAME": "skylake-avx512"}, "skylake-avx512", "", 512),
        ({"CPU_NAME": "haswell", "CPU_FEATURES": "+avx512bw"}, "haswell", "+avx512bw", 512),
        ({"CPU_FEATURES": "-avx512f"}, "znver4", "-avx512f", 256),
        ({"ENABLE_AVX": "0"}, "znver4", "+avx2,+avx512bw,-avx", 256),
        ({"ENABLE_AVX": "0", "CPU_NAME": "znver4"}, "znver4", "-avx", 256),
        ({"ENABLE_AVX": "1"}, "znver4", "+avx2,+avx512bw", 512),
    ],
)
def test_numbas_settings_are_honoured(monkeypatch, settings, cpu, features, bits):
    monkeypatch.setattr(target, "host", lambda: Target(LINUX, "znver4", "+avx2,+avx512bw"))
    monkeypatch.setattr(target, "local", target.local.__wrapped__)
    for name in ("CPU_NAME", "CPU_FEATURES", "ENABLE_AVX"):
        monkeypatch.delenv(f"NUMBA_{name}", raising=False)
    for name, value in settings.items():
        monkeypatch.setenv(f"NUMBA_{name}", value)
    assert target.local() == Target(LINUX, cpu, features) and target.vector_bits() == bits
