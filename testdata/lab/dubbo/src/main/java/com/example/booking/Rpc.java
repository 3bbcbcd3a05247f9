package com.example.booking;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import lab.Lab;
import org.apache.dubbo.common.URL;
import org.apache.dubbo.common.extension.ExtensionLoader;
import org.apache.dubbo.config.ApplicationConfig;
import org.apache.dubbo.rpc.Protocol;
import org.apache.dubbo.rpc.ProxyFactory;
import org.apache.dubbo.rpc.model.ApplicationModel;

/** Dubbo on loopback, point to point: no registry and no QoS port. */
final class Rpc {
  // Dubbo replaces a bind address that starts with "127." by 0.0.0.0. This is 127.0.0.1 as one number.
  private static final String LOOPBACK_AS_NUMBER = "2130706433";

  private Rpc() {}

  /** Exports the service, and returns a client whose calls go over TCP and return at once. */
  static GameService serve(GameService service, int handlers) throws IOException {
    System.setProperty("dubbo.network.interface.ignored", ".*");
    ApplicationConfig application = new ApplicationConfig("booking");
    application.setQosEnable(false);
    ApplicationModel.getConfigManager().setApplication(application);
    ApplicationModel.getServiceRepository().registerService(GameService.class);
    Protocol protocol = ExtensionLoader.getExtensionLoader(Protocol.class).getExtension("dubbo");
    ProxyFactory proxies = ExtensionLoader.getExtensionLoader(ProxyFactory.class).getAdaptiveExtension();

    URL url = new URL("dubbo", Lab.LOOPBACK, freePort(), GameService.class.getName())
        .addParameter("interface", GameService.class.getName())
        .addParameter("timeout", Lab.LONG_MILLIS);
    URL provider = url.addParameter("side", "provider")
        .addParameter("bind.ip", LOOPBACK_AS_NUMBER)
        .addParameter("threads", handlers)
        .addParameter("dump.directory", "dialects");
    protocol.export(proxies.getInvoker(service, GameService.class, provider));
    URL consumer = url.addParameter("side", "consumer").addParameter("async", true);
    return proxies.getProxy(protocol.refer(GameService.class, consumer));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(Lab.LOOPBACK))) {
      return socket.getLocalPort();
    }
  }
}
