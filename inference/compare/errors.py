class CompareError(Exception):
    """Its message tells a researcher what to change."""


def missing_library(error: ModuleNotFoundError) -> str:
    return f"{error.name} is not installed. Install Hakem's extra: pip install '.[compare]'"
