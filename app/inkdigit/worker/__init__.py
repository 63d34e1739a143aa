"""Takes jobs from the queue, runs them, and publishes what passes the gate."""
