#version 450
#error This folder is excluded.
