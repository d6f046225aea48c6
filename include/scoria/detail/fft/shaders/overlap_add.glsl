// The end of Stft::inverse. Each thread gathers one sample from the frames that cover it, so the sums need no atomics
// and repeat bit for bit. Dividing by the sum of the squared windows gives the least-squares inverse.

#extension GL_EXT_buffer_reference : require

layout(local_size_x = 128) in;
layout(buffer_reference, std430, buffer_reference_align = REAL_BYTES) readonly buffer Numbers { Real at[]; };
layout(buffer_reference, std430, buffer_reference_align = REAL_BYTES) writeonly buffer Samples { Real at[]; };
layout(push_constant) uniform Arguments {
  Numbers segments, window;
  Samples samples;
  uint count, frames, window_length;
};

void main() {
  const uint at = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 128 + gl_LocalInvocationID.x;
  if (at >= count * STFT_CHANNELS) return;
  const uint channel = STFT_INTERLEAVED ? at % STFT_CHANNELS : at / count;
  const uint padded = (STFT_INTERLEAVED ? at / STFT_CHANNELS : at % count) + STFT_PAD;
  const uint margin = (STFT_LENGTH - window_length) / 2;
  const uint t = padded - margin;  // From the start of the first frame's window.
  const uint first = t < window_length ? 0 : (t - window_length) / STFT_HOP + 1;
  const uint end = padded < margin ? 0 : min(t / STFT_HOP + 1, frames);
  Real sum = 0;
  Real envelope = 0;
  for (uint frame = first; frame < end; ++frame) {
    const uint w = t - frame * STFT_HOP;
    sum += window.at[w] * segments.at[(channel * frames + frame) * STFT_LENGTH + margin + w];
    envelope += window.at[w] * window.at[w];
  }
  samples.at[at] = envelope < 1e-11 ? 0 : sum / envelope;
}
