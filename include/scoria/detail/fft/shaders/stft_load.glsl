// The statements of Stft's load callback: sample i of frame `array`, under the window. See ../stft_plans.hpp.

const uint channel = STFT_CHANNELS == 1 ? 0 : array / frames;
const int wanted = int((array - channel * frames) * STFT_HOP + i) - int(STFT_PAD);
const int last = int(count) - 1;
int t = clamp(wanted, 0, last);
const bool is_inside = t == wanted;
if (STFT_REFLECTS) t = min(abs(wanted), 2 * last - abs(wanted));
if (STFT_WRAPS && !is_inside) t = wanted < 0 ? wanted + last + 1 : wanted - last - 1;

const uint w = i - (STFT_LENGTH - window_length) / 2;
const Real weight = window.at[min(w, window_length - 1)];
const uint at = STFT_INTERLEAVED ? uint(t) * STFT_CHANNELS + channel : channel * count + uint(t);
#if STFT_INTEGERS
value = weight * (int(samples.at[at]) * Real(1.0 / 32768));
#else
value = weight * samples.at[at];
#endif
if (w >= window_length || (STFT_PADS_ZEROS && !is_inside)) value = 0;
