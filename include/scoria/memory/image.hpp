#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/device.hpp>
#include <scoria/memory/image_view.hpp>
#include <scoria/memory/options.hpp>
#include <scoria/memory/span.hpp>
#include <scoria/memory/texel.hpp>

namespace scoria {

/// An image whose format and rank are chosen at run time, and a view of all of it. Its first contents are undefined.
/// It may be destroyed while work on it is in flight.
class AnyImage : public ImageView {
 public:
  /// Empty, as a moved-from image is.
  AnyImage() = default;
  /// `options.format` must be set.
  AnyImage(const Device& device, const Extent& extent, const ImageOptions& options);
  explicit AnyImage(detail::ImageOwner owner);

  /// Uses the host's image, which must outlive this object, its views and all work recorded on it.
  [[nodiscard]] static AnyImage wrap(const Device& device, VkImage image, const Extent& extent, const HostImage& host);
  /// Takes over the host's image, and `host.memory` if given.
  [[nodiscard]] static AnyImage adopt(const Device& device, VkImage image, const Extent& extent, const HostImage& host);

  AnyImage(AnyImage&&) noexcept = default;
  AnyImage& operator=(AnyImage&&) noexcept = default;

  /// Leaves the image empty, as destroying it would. Once its views are gone too, a scratch image's memory can serve
  /// the list's next one; any other's returns to the pool when the work on it has finished.
  void release() noexcept;
};

namespace detail {

void check_texel_bytes(VkFormat format, std::size_t bytes);

/// `options`, with the format settled and checked against the texel type.
template <class Texel, class Options>
[[nodiscard]] Options with_format(Options options) {
  if (options.format == VK_FORMAT_UNDEFINED) options.format = texel_format<Texel>;
  check_texel_bytes(options.format, sizeof(Texel));
  return options;
}

}  // namespace detail

/// An image of `N` dimensions whose texels the host sees as `Texel`.
template <Element Texel, std::uint32_t N>
requires(N >= 1 && N <= 3) class Image : public AnyImage {
 public:
  using value_type = Texel;

  Image() = default;
  Image(const Device& device, const ExtentOf<N>& extent, const ImageOptions& options = {})
      : AnyImage(device, extent, detail::with_format<Texel>(options)) {}
  /// Gives an untyped image its type. If the rank or the size of a texel differs, it throws and `image` is unchanged.
  explicit Image(AnyImage&& image) : AnyImage(std::move(checked(image))) {}

  [[nodiscard]] static Image wrap(const Device& device, VkImage image, const ExtentOf<N>& extent,
                                  const HostImage& host = {}) {
    return Image(AnyImage::wrap(device, image, extent, detail::with_format<Texel>(host)));
  }
  [[nodiscard]] static Image adopt(const Device& device, VkImage image, const ExtentOf<N>& extent,
                                   const HostImage& host = {}) {
    return Image(AnyImage::adopt(device, image, extent, detail::with_format<Texel>(host)));
  }

 private:
  static AnyImage& checked(AnyImage& image) {
    static_cast<void>(ExtentOf<N>(image.extent()));
    static_cast<void>(detail::with_format<Texel>(ImageOptions{.format = image.format()}));
    return image;
  }
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/image.ipp>
#endif
