class TrainingError(Exception):
    """Its message tells an admin what to change."""
