"""Timings and accuracy beside what a user would otherwise pick: python -m benchmarks --help"""
