# Poiseuille flow in a round pipe, driven by a body force. The exact velocity is
# acceleration (R² - r²) / (4 viscosity), which is 0.01 m/s on the axis.
name: Pipe flow
domain: {size: [1 mm, 12 mm, 12 mm], origin: [0, -6 mm, -6 mm], cell: 0.25 mm}
fluid: {viscosity: 10 mPa.s, density: 1000 kg/m3, acceleration: [0.016 m/s2, 0, 0]}
faces: {x: periodic}
bodies:
  - name: pipe
    cylinder: {centre: [0, 0.13 mm, 0.07 mm], diameter: 10 mm, axis: x}
    inside: fluid
reference: {speed: 0.01 m/s}
time: {end: 6 s}
profiles:
  across: {from: [0, -4.37 mm, 0.07 mm], to: [0, 4.63 mm, 0.07 mm], points: 91}
output: {plane: x}
