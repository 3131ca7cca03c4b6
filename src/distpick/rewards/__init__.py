"""Rewards: functions H of a distribution, each with its constant and its estimator."""
