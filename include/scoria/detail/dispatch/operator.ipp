#pragma once

#include <scoria/detail/dispatch/bound_arguments.hpp>
#include <scoria/detail/dispatch/snippet.hpp>
#include <scoria/dispatch/operator.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedOperator::UntypedOperator(const SnippetHandle& code, const Argument& identity_value)
    : snippet(code), identity(identity_value) {
  const GlslType& type = snippet->signature.value;
  if (!matches(identity.type(), type)) {
    fail(ErrorKind::invalid_argument, "Operator \"", snippet->name, "\": T is ", describe(identity.type()), ", but `",
         type.name, "` has ", type.bytes, " bytes and must be of the same kind.");
  }
}

}  // namespace scoria::detail
