"""Tells PyInstaller, through an entry point, where fastchain's hook is."""

import os


def hook_folders() -> list[str]:
    return [os.path.dirname(__file__)]
