#pragma once

/// A model as one self-contained page, or as one picture. The same model and evidence give the same bytes.

#include <string>
#include <string_view>

#include "model/model.hpp"

namespace netbake::generator {

struct dataset;
struct fit_result;
struct search_result;

/// What is known besides the model. A report leaves out what it has no evidence for.
struct report_evidence {
    std::string table_name{};
    const dataset* data = nullptr;
    const dataset* validation = nullptr;    ///< where it replaced the validation share
    const fit_result* fit = nullptr;        ///< of training on `data`
    const search_result* search = nullptr;  ///< in place of `fit`
};

std::string report_page(const model& source, std::string_view name, precision number_type,
                        const report_evidence& evidence);

/// The error against epoch, or against cost after a search, or else the network's diagram.
std::string report_picture(const model& source, const report_evidence& evidence);

/// A page around some HTML.
std::string html_page(std::string_view title, std::string body);

}  // namespace netbake::generator
