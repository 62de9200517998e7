# Case 2D-2 of Schäfer and Turek (1996): a cylinder in a channel sheds vortices, at Re 100.
name: Cylinder in a channel, Re 100
domain: {size: [2.2 m, 0.41 m], cell: 1.25 mm}
fluid: {viscosity: 1e-3 m2/s}
faces:
  x-: {type: inlet, velocity: [1 m/s, 0], profile: parabolic, ramp: 1 s}
  x+: outlet
bodies:
  - cylinder: {centre: [0.2, 0.2], diameter: 0.1}
time: {end: 16 s, average_from: 13 s, sample: 4 ms}
probes: {front: [0.15, 0.2], back: [0.25, 0.2]}
output: {frames: 0.1 s, fields: end, mean_field: true}
