"""Posts, their outbox, and the chats that they go to."""
