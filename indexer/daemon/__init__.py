"""The long-running writer: schedules, folder watching and clean stops."""
