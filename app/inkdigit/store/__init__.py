"""What is kept: versions, jobs, corrections and sign-ins, in SQLite or PostgreSQL."""
