# Case 2D-1 of Schäfer and Turek (1996): steady flow past a cylinder in a channel, at Re 20.
name: Cylinder in a channel, Re 20
domain: {size: [2.2 m, 0.41 m], cell: 1.25 mm}
fluid: {viscosity: 1e-3 m2/s}
faces:
  x-: {type: inlet, velocity: [0.2 m/s, 0], profile: parabolic, ramp: 2 s}
  x+: outlet
bodies:
  - cylinder: {centre: [0.2, 0.2], diameter: 0.1}
time: {end: 60 s, steady: 1e-4}
probes: {front: [0.15, 0.2], back: [0.25, 0.2]}
