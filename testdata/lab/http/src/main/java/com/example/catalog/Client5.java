package com.example.catalog;

import java.io.IOException;
import lab.Lab;
import lab.pools.Lender;
import lab.pools.Stories;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.CloseableHttpResponse;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.pool.PoolConcurrencyPolicy;
import org.apache.hc.core5.util.Timeout;

/** One route of Apache HttpClient 5. The setting "policy" chooses the kind of pool. */
public final class Client5 extends Lender.Of<CloseableHttpResponse> {
  private static final RequestConfig CONFIG =
      RequestConfig.custom()
          .setConnectionRequestTimeout(Timeout.ofSeconds(MAX_WAIT / 1000))
          .setResponseTimeout(Timeout.DISABLED)
          .build();

  private final CloseableHttpClient client;
  private final HttpHost host;

  private Client5(CloseableHttpClient client, HttpHost host) {
    super("PoolingHttpClientConnectionManager", host.toHostString());
    this.client = client;
    this.host = host;
  }

  private CloseableHttpResponse get(String path) throws IOException {
    HttpGet request = new HttpGet(path + "?token=" + Lab.SECRET);
    return client.execute(host, request);
  }

  /** The connection is lent until the body has been read or the response is closed. */
  @Override
  protected CloseableHttpResponse borrow() throws IOException {
    return get("/item");
  }

  @Override
  protected void giveBack(CloseableHttpResponse response) throws IOException {
    EntityUtils.consume(response.getEntity());
    response.close();
  }

  @Override
  protected void stall(Lab.Work work) throws Exception {
    work.run();
    giveBack(get("/never"));
  }

  @Override
  protected void halt() throws IOException {
    client.close();
  }

  public static void main(String[] args) throws Exception {
    int[] ports = Lab.numbers("http.ports");
    HttpHost catalog = new HttpHost(Lab.LOOPBACK, ports[0]);
    HttpHost prices = new HttpHost(Lab.LOOPBACK, ports[1]);
    PoolingHttpClientConnectionManager manager =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setPoolConcurrencyPolicy(PoolConcurrencyPolicy.valueOf(Lab.setting("policy", "STRICT")))
            .build();
    manager.setDefaultMaxPerRoute(1);
    manager.setMaxPerRoute(new HttpRoute(catalog), CAPACITY);
    manager.setMaxPerRoute(new HttpRoute(prices), CAPACITY);
    manager.setMaxTotal(Stories.is("shared-limit") ? CAPACITY : 20);
    CloseableHttpClient client =
        HttpClients.custom().setConnectionManager(manager).setDefaultRequestConfig(CONFIG).build();
    Stories.tell(new Client5(client, catalog), new Client5(client, prices));
  }
}
