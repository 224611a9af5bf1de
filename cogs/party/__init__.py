"""The party: joining, editing and correcting characters."""
