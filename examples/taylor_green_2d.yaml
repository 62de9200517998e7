# A decaying array of vortices. The exact velocity is the initial one times exp(-2 viscosity t).
# To see second-order convergence, halve lattice_speed when you double the cells.
name: Decaying Taylor-Green vortex
domain: {size: [2*pi, 2*pi], cells: 64}
fluid: {viscosity: 0.1 m2/s}
faces: {x: periodic, y: periodic}
initial:
  velocity: [sin(x)*cos(y), -cos(x)*sin(y)]
  pressure: (cos(2*x) + cos(2*y)) / 4
reference: {speed: 1 m/s, length: 1 m}
solver: {lattice_speed: 0.04}
time: {end: 5 s}
profiles:
  diagonal: {from: [0, 0], to: [2*pi, pi], points: 201}
