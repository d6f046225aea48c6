// The camera circles the origin, four units away, and looks slightly down. z is the distance in front of it.
vec3 to_view(vec3 position, float angle) {
  const float tilt = 0.5;
  vec3 turned = vec3(cos(angle) * position.x + sin(angle) * position.z, position.y,
                     cos(angle) * position.z - sin(angle) * position.x);
  return vec3(turned.x, cos(tilt) * turned.y + sin(tilt) * turned.z, cos(tilt) * turned.z - sin(tilt) * turned.y + 4.0);
}
