"""The git log, read ahead so that a pack need not wait for it.

To follow some lines back, git compares the trees of all commits, which takes from a twentieth of a
second to many. So an idle worker reads the log once and stores which lines each commit changed. It
is a cache: where it cannot tell, git is asked.
"""
