#include "parquet/store/clouds.h"

#include <cstdlib>
#include <map>
#include <utility>

#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "arrow/filesystem/azurefs.h"
#include "arrow/filesystem/gcsfs.h"
#include "arrow/filesystem/s3fs.h"
#include "arrow/util/config.h"
#include "arrow/util/uri.h"
#include "base/status.h"
#include "parquet/run/errors.h"

namespace lakecurve::internal {
namespace {

namespace fs = arrow::fs;
using Secrets = std::vector<std::string>;

// The first that is set, or "".
std::string Variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return "";
}

// Of a text such as a=1&b=2.
std::map<std::string, std::string> Settings(std::string_view text, char separator) {
  std::map<std::string, std::string> settings;
  for (const absl::string_view each : absl::StrSplit(ToAbsl(text), separator, absl::SkipEmpty())) {
    settings.insert(
        std::pair<std::string, std::string>(absl::StrSplit(each, absl::MaxSplits('=', 1))));
  }
  return settings;
}

void HideQuery(std::string_view query, Secrets& secrets) {
  for (const auto& [name, value] : Settings(query, '&')) {
    if (name != "sig" && name != "client_secret") continue;
    const std::string plain = arrow::util::UriUnescape(value);
    secrets.insert(secrets.end(), {value, plain, arrow::util::UriEscape(plain)});
  }
}

// Arrow's own message would quote the URI.
absl::StatusOr<arrow::util::Uri> ParseUri(std::string_view scheme, std::string_view authority,
                                          std::string_view query) {
  auto uri =
      arrow::util::Uri::FromString(Cat(scheme, "://", authority, query.empty() ? "" : "?", query));
  if (!uri.ok()) return Invalid("its bucket or its options hold a character that must be escaped");
  return *std::move(uri);
}

#ifdef ARROW_S3
// Amazon's library must be shut down before the statics that Arrow makes with its first client are
// destroyed. Exit runs in reverse, so one such client comes first. It sends nothing.
arrow::Status StartS3() {
  ARROW_RETURN_NOT_OK(fs::EnsureS3Initialized());
  fs::S3Options options = fs::S3Options::Anonymous();
  options.region = "us-east-1";
  arrow::Status status = fs::S3FileSystem::Make(options).status();
  std::atexit([] { (void)fs::EnsureS3Finalized(); });
  return status;
}

absl::StatusOr<CloudBucket> OpenS3(std::string_view authority, std::string query) {
  constexpr int kRetries = 9;  // The pauses double, and add up to 13 s.
  static const arrow::Status started = StartS3();
  LAKECURVE_RETURN_IF_ERROR(FromArrow(started));

  const auto add_default = [&](const char* option, const std::string& value) {
    if (value.empty() || Settings(query, '&').contains(option)) return;
    query += Cat(query.empty() ? "" : "&", option, "=", arrow::util::UriEscape(value));
  };
  // Without a region in the URI, Arrow asks AWS for the bucket's.
  add_default("region", Variable({"AWS_REGION", "AWS_DEFAULT_REGION"}));
  add_default("endpoint_override",
              Variable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"}));
  CloudBucket bucket{.identity = "s3://"};
  LAKECURVE_ASSIGN_OR_RETURN(const auto uri, ParseUri("s3", authority, query));
  LAKECURVE_ASSIGN_OR_RETURN(auto options, FromArrow(fs::S3Options::FromUri(uri, &bucket.root)));
  options.allow_delayed_open = true;  // A small file then takes one request, not three.
  options.retry_strategy = fs::S3RetryStrategy::GetAwsDefaultRetryStrategy(kRetries);
  if (options.tls_ca_file_path.empty()) options.tls_ca_file_path = Variable({"AWS_CA_BUNDLE"});
  LAKECURVE_ASSIGN_OR_RETURN(bucket.filesystem, FromArrow(fs::S3FileSystem::Make(options)));
  return bucket;
}
#endif

#ifdef ARROW_GCS
absl::StatusOr<CloudBucket> OpenGcs(std::string_view authority, std::string_view query) {
  constexpr double kRetrySeconds = 30;  // Google's default is a quarter of an hour.
  CloudBucket bucket{.identity = "gs://"};
  LAKECURVE_ASSIGN_OR_RETURN(const auto uri, ParseUri("gs", authority, query));
  LAKECURVE_ASSIGN_OR_RETURN(auto options, FromArrow(fs::GcsOptions::FromUri(uri, &bucket.root)));
  if (!options.retry_limit_seconds) options.retry_limit_seconds = kRetrySeconds;
  if (const std::string emulator = Variable({"STORAGE_EMULATOR_HOST"});
      !emulator.empty() && options.endpoint_override.empty()) {
    options.credentials = fs::GcsOptions::Anonymous().credentials;
    options.scheme = emulator.starts_with("https://") ? "https" : "http";
    options.endpoint_override = std::string(absl::StripPrefix(emulator, options.scheme + "://"));
  }
  LAKECURVE_ASSIGN_OR_RETURN(bucket.filesystem, FromArrow(fs::GcsFileSystem::Make(options)));
  return bucket;
}
#endif

#ifdef ARROW_AZURE
// `endpoint` is https://ACCOUNT.domain, or http://host/ACCOUNT for an emulator.
absl::Status SetEndpoint(const std::string& endpoint, fs::AzureOptions& options) {
  const auto uri = arrow::util::Uri::FromString(endpoint);
  if (!uri.ok() || uri->host().empty()) return Invalid("Azure's endpoint is not a URL");
  std::string host = Cat(uri->host(), uri->port() < 0 ? "" : ":", uri->port_text());
  if (host.starts_with(options.account_name + ".")) host.erase(0, options.account_name.size());
  options.blob_storage_scheme = options.dfs_storage_scheme = uri->scheme();
  options.blob_storage_authority = host;
  if (!host.starts_with('.')) options.dfs_storage_authority = host;
  return absl::OkStatus();
}

absl::StatusOr<CloudBucket> OpenAzure(std::string_view authority, std::string_view query,
                                      Secrets& secrets) {
  auto connection = Settings(Variable({"AZURE_STORAGE_CONNECTION_STRING"}), ';');
  const auto setting = [&](const char* member, std::initializer_list<const char*> variables) {
    return connection.contains(member) ? connection[member] : Variable(variables);
  };
  const std::string account =
      setting("AccountName", {"AZURE_STORAGE_ACCOUNT_NAME", "AZURE_STORAGE_ACCOUNT"});
  const std::string key = setting("AccountKey", {"AZURE_STORAGE_ACCOUNT_KEY", "AZURE_STORAGE_KEY"});
  const std::string token(
      absl::StripPrefix(setting("SharedAccessSignature", {"AZURE_STORAGE_SAS_TOKEN"}), "?"));
  const std::string endpoint = setting("BlobEndpoint", {"AZURE_STORAGE_ENDPOINT"});
  HideQuery(token, secrets);

  CloudBucket bucket{.shows_uploads = true};
  const bool is_container = authority.find_first_of("@.:") == std::string_view::npos;
  LAKECURVE_ASSIGN_OR_RETURN(
      const auto uri,
      ParseUri("abfs", is_container ? Cat(account, "@", authority) : Cat(authority), query));
  LAKECURVE_ASSIGN_OR_RETURN(auto options, FromArrow(fs::AzureOptions::FromUri(uri, &bucket.root)));
  if (options.account_name.empty()) {
    return Invalid("it names no account; set AZURE_STORAGE_ACCOUNT_NAME, or write ",
                   "abfs://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH");
  }
  // The variables speak of one account, and give way to what the URI says.
  if (account.empty() || account == options.account_name) {
    auto given = Settings(query, '&');
    if (!endpoint.empty() && options.blob_storage_authority.starts_with('.')) {
      LAKECURVE_RETURN_IF_ERROR(SetEndpoint(endpoint, options));
    }
    if (given["sig"].empty() && given["credential_kind"].empty() && given["client_id"].empty()) {
      LAKECURVE_RETURN_IF_ERROR(FromArrow(!key.empty() ? options.ConfigureAccountKeyCredential(key)
                                          : !token.empty()
                                              ? options.ConfigureSASCredential("?" + token)
                                              : arrow::Status::OK()));
    }
  }
  bucket.identity = Cat("abfs://", options.account_name, "/");
  LAKECURVE_ASSIGN_OR_RETURN(bucket.filesystem, FromArrow(fs::AzureFileSystem::Make(options)));
  return bucket;
}
#endif

}  // namespace

absl::StatusOr<CloudBucket> OpenBucket(std::string_view scheme, std::string_view authority,
                                       std::string_view query, Secrets& secrets) {
  HideQuery(query, secrets);
#ifdef ARROW_S3
  if (scheme == "s3" || scheme == "s3a") return OpenS3(authority, std::string(query));
#endif
#ifdef ARROW_GCS
  if (scheme == "gs" || scheme == "gcs") return OpenGcs(authority, query);
#endif
#ifdef ARROW_AZURE
  if (scheme == "abfs" || scheme == "abfss" || scheme == "az") {
    return OpenAzure(authority, query, secrets);
  }
#endif
  return Invalid(scheme, ":// is not supported; s3://, gs:// and abfs:// are, where Arrow was ",
                 "built with them");
}

}  // namespace lakecurve::internal
