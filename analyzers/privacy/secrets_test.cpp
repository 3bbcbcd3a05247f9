#include "analyzers/privacy/secrets.h"

#include <utility>
#include <vector>

#include "testing/catch.h"

namespace dumpsleuth {

TEST_CASE("secrets are masked, and what surrounds them is kept") {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"redis://:hunter2@cache:6379/0", "redis://***@cache:6379/0"},
      {"poll https://hunter2@git.example.com/a.git", "poll https://***@git.example.com/a.git"},
      {"mongodb://app:hun@ter/2#@a:27017,b:27017/db", "mongodb://***@a:27017,b:27017/db"},
      {"amqp://app:12345@mq to amqp://app:hunter2@mq2", "amqp://***@mq to amqp://***@mq2"},
      {"jdbc:postgresql://db/shop?user=app&password=hunter2&ssl=true",
       "jdbc:postgresql://db/shop?user=app&password=***&ssl=true"},
      {"GET /a?api_key=hunter2&X-Amz-Signature=hunter2 HTTP/1.1", "GET /a?api_key=***&X-Amz-Signature=*** HTTP/1.1"},
      {"jdbc:sqlserver://db:1433;user=a@b;password={hun;ter}}2};x=1",
       "jdbc:sqlserver://db:1433;user=a@b;password={***};x=1"},
      {"jdbc:sqlserver://db;PWD=hun ter@2;x=1", "jdbc:sqlserver://db;PWD=***;x=1"},
      {"jdbc:h2:mem:a;PASSWORD='hun;ter''2'", "jdbc:h2:mem:a;PASSWORD='***'"},
      {"jdbc:db2://db:50000/shop:password=hunter2;", "jdbc:db2://db:50000/shop:password=***"},
      {"jdbc:oracle:thin:scott/hunter2@db:1521:orcl", "jdbc:oracle:thin:***@db:1521:orcl"},
      {"jdbc:oracle:thin:scott/\"hun@ter 2\"@//db/orcl", "jdbc:oracle:thin:***@//db/orcl"},
      {"sync scott/hunter2@db:1521/orcl", "sync ***@db:1521/orcl"},
      {"jdbc:mysql://address=(host=db)(password=hunter2)(port=1)/a",
       "jdbc:mysql://address=(host=db)(password=***)(port=1)/a"},
      {"call Authorization: Bearer hunter2.abc done", "call Authorization: *** *** done"},
      {"Authorization: Basic aHVudGVyMg==", "Authorization: *** ***"},
      {"job-eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln 7", "job-*** 7"},
      {R"(task {"user":"a","clientSecret":"hun\"ter2"})", R"(task {"user":"a","clientSecret":"***"})"},
      {"worker-3 token=hunter2 \xff", "worker-3 token=*** \xff"},
      {"login password: hunter2", "login password: ***"},
      {"password=\"hunter2", "password=\"***"},
  };
  for (const auto& [text, masked] : cases) {
    CHECK(without_secrets(text) == masked);
    CHECK(without_secrets(masked) == masked);
  }
}

TEST_CASE("ordinary names are not taken for secrets") {
  for (const char* name : {
           "",
           "DubboServerHandler-10.0.0.1:20880-thread-7",
           "token-refresher-1",
           "token-refresher: idle",
           "DubboClientHandler-auth-token:20880-thread-1",
           "qtp1-17-acceptor-0@5e3a-ServerConnector@1f{HTTP/1.1, (http/1.1)}{0.0.0.0:8080}",
           "cluster-ClusterId{value='65', description='null'}-localhost:27017",
           "OkHttp https://example.com:8443/users/a@b.org",
           "jdbc:oracle:thin:@//db:1521/orcl",
           "jdbc:mysql://[::1]:3306/a?allowPublicKeyRetrieval=true&user=a@b",
           "main@1 monkey=3 tokenizer=plain",
           "Basic authentication cleaner",
       }) {
    CHECK(without_secrets(name) == name);
  }
}

TEST_CASE("a field's name tells whether it holds a secret") {
  for (const char* name :
       {"password", "dbPwd", "DB_PASS", "accessToken", "aws.secretKey", "X-API-KEY", "credentials"}) {
    CHECK(names_a_secret(name));
  }
  for (const char* name : {"key", "keySet", "tokenizer", "bypass", "passive", "author", "secretary"}) {
    CHECK_FALSE(names_a_secret(name));
  }
}

}  // namespace dumpsleuth
